package dev.swaprace.internal.intercept.process;

import static java.util.Objects.requireNonNull;

import dev.swaprace.internal.system.linux.Arch;
import dev.swaprace.internal.system.linux.Syscall;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/**
 * Have stopped calls made with other arguments. Only a tracer can change a register, so the call is
 * sent back unmade, changed as it comes again, and changed back as it returns. The program makes
 * the call itself, with its own rights, umask and Landlock rules.
 *
 * <p>Nothing here waits: a call may block, as on a FIFO, until another one has been served.
 */
final class Detours {
  /**
   * Say how one call is to differ.
   *
   * @param buffers what arguments are to point to, by their index
   * @param numbers what other arguments are to be
   * @param pointers where in the buffers a word is an offset in its buffer, and is to be an address
   * @param returns false for an {@code exec}, after which there is nothing to change back
   */
  record Change(
      Map<Integer, byte[]> buffers,
      Map<Integer, Long> numbers,
      List<Integer> pointers,
      boolean returns) {}

  private enum Stage {
    SENT_BACK,
    COMING_AGAIN,
    BEING_MADE
  }

  private static final class Detour {
    final Change change;
    final long[] arguments;
    final boolean isLeader;
    Stage stage = Stage.SENT_BACK;

    Detour(Change change, long[] arguments, boolean isLeader) {
      this.change = change;
      this.arguments = arguments;
      this.isLeader = isLeader;
    }
  }

  /** Where the registers of a call's six arguments lie among a thread's. */
  private static final List<Integer> ARGUMENTS =
      Arch.CURRENT == Arch.X86_64 ? List.of(14, 13, 12, 7, 9, 8) : List.of(0, 1, 2, 3, 4, 5);

  private static final int STACK_POINTER = Arch.CURRENT.pick(19, 31);
  private static final int RESULT = Arch.CURRENT.pick(10, 0);

  /** A function may keep its own data so far below the stack pointer. */
  private static final int RED_ZONE = 128;

  private static final long SPIN_NANOS = 300_000;
  private static final long DEATH_NANOS = 5_000_000_000L;

  private final Map<Integer, Detour> underWay = new HashMap<>();
  private final Tracer tracer;
  private long latestStep;

  Detours(Tracer tracer) {
    this.tracer = tracer;
  }

  /**
   * Begin one for the waiting call, which must then be answered with {@link Tracer#RESTART}. Return
   * false if its thread cannot be traced.
   */
  boolean begin(Notification call, Change change, boolean isLeader) {
    if (!tracer.seize(call.thread())) {
      return false;
    }
    tracer.interrupt(call.thread());
    long[] arguments = IntStream.range(0, ARGUMENTS.size()).mapToLong(call::number).toArray();
    underWay.put(call.thread(), new Detour(change, arguments, isLeader));
    latestStep = System.nanoTime();
    return true;
  }

  boolean holds(int thread) {
    return !underWay.isEmpty() && underWay.containsKey(thread);
  }

  /** Say whether the call of a thread that is held has its new arguments. */
  boolean hasChanged(int thread) {
    latestStep = System.nanoTime();
    return requireNonNull(underWay.get(thread)).stage == Stage.BEING_MADE;
  }

  /**
   * Take each thread that has stopped one step on, and say how long the next look may wait. No
   * descriptor tells of such a stop.
   */
  long advance() {
    if (underWay.isEmpty()) {
      return Long.MAX_VALUE;
    }
    underWay.entrySet().removeIf(entry -> step(entry.getKey(), entry.getValue()));
    long idle = System.nanoTime() - latestStep;
    if (idle < SPIN_NANOS) {
      Syscall.SCHED_YIELD.call(0);
      return 0;
    }
    return idle / 4;
  }

  /** Let go of threads that were killed. Until then their processes cannot be reaped. */
  void finish() {
    long deadline = System.nanoTime() + DEATH_NANOS;
    while (!underWay.isEmpty() && deadline - System.nanoTime() > 0) {
      LockSupport.parkNanos(advance());
    }
  }

  /** Return true once the thread is no longer traced. */
  private boolean step(int thread, Detour detour) {
    int stop = tracer.look(thread);
    if (stop == Tracer.RUNNING) {
      return false;
    }
    latestStep = System.nanoTime();
    if (stop == Tracer.GONE) {
      tracer.bury(thread, detour.isLeader);
      return true;
    }
    if (detour.stage == Stage.SENT_BACK && stop == Tracer.INTERRUPTED) {
      detour.stage = Stage.COMING_AGAIN;
      tracer.runToCall(thread);
      return false;
    }
    if (stop != Tracer.AT_CALL) {
      // A signal came first. The call comes again after its handler, and starts another detour.
      return tracer.release(thread, stop);
    }
    LongBuffer registers = tracer.registers(thread);
    if (detour.stage == Stage.BEING_MADE) {
      changeBack(thread, detour, registers);
    } else if (isSameCall(detour, registers)) {
      change(thread, detour.change, registers);
      if (detour.change.returns()) {
        detour.stage = Stage.BEING_MADE;
        tracer.runToCall(thread);
        return false;
      }
    }
    return tracer.release(thread, stop);
  }

  private static boolean isSameCall(Detour detour, LongBuffer registers) {
    return IntStream.range(0, ARGUMENTS.size())
        .allMatch(index -> registers.get(ARGUMENTS.get(index)) == detour.arguments[index]);
  }

  /** The buffers go on the thread's stack, where no handler can run before the call returns. */
  private void change(int thread, Change change, LongBuffer registers) {
    long free = registers.get(STACK_POINTER) - RED_ZONE;
    for (Map.Entry<Integer, byte[]> buffer : change.buffers().entrySet()) {
      free = (free - buffer.getValue().length) & -Long.BYTES;
      ByteBuffer placed = ByteBuffer.wrap(buffer.getValue().clone()).order(ByteOrder.nativeOrder());
      for (int at : change.pointers()) {
        placed.putLong(at, free + placed.getLong(at));
      }
      boolean written = tracer.write(thread, free, placed.array());
      registers.put(ARGUMENTS.get(buffer.getKey()), written ? free : -1);
    }
    change.numbers().forEach((index, value) -> registers.put(ARGUMENTS.get(index), value));
    tracer.storeRegisters(thread);
  }

  private void changeBack(int thread, Detour detour, LongBuffer registers) {
    for (int index = 0; index < ARGUMENTS.size(); index++) {
      if (ARGUMENTS.get(index) != RESULT) {
        registers.put(ARGUMENTS.get(index), detour.arguments[index]);
      }
    }
    tracer.storeRegisters(thread);
  }
}
