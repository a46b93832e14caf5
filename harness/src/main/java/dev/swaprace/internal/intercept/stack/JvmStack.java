package dev.swaprace.internal.intercept.stack;

import dev.swaprace.internal.model.call.StackBuilder;
import dev.swaprace.internal.system.linux.Arch;
import dev.swaprace.internal.system.linux.ProcessMemory;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Walk the frames of a JVM that runs as a command. An agent would change what it prints, and take
 * several times as long to start.
 */
final class JvmStack implements StackReader {
  // Offsets from the frame pointer on x86_64.
  private static final int SENDER = -8;
  private static final int METHOD = -24;
  private static final int CALL_WRAPPER = -48;
  private static final int BYTECODE = -64;

  private final ProcessMemory memory;
  private final VmStructs vm;
  private final JvmMethods methods;
  private final long bias;
  private long top;
  private long framePointer;
  private long returnTo;

  private JvmStack(Image image, Image.Module jvm) {
    memory = image.memory;
    vm = jvm.binary().learn(VmStructs.class, () -> new VmStructs(memory, jvm));
    methods = new JvmMethods(memory, vm);
    bias = jvm.bias();
  }

  static @Nullable StackReader of(Image image) {
    Image.Module jvm = image.library("libjvm.so");
    return jvm == null || jvm.exported("gHotSpotVMStructs") == 0 || Arch.CURRENT != Arch.X86_64
        ? null
        : new JvmStack(image, jvm);
  }

  private long word(long object, String... field) {
    return memory.word(object + vm.of(field));
  }

  private int number(long object, String... field) {
    return memory.intAt(object + vm.of(field));
  }

  @Override
  public void read(StoppedThread thread, StackBuilder stack) {
    long list = word(bias, "ThreadsSMRSupport._java_thread_list");
    top = 0;
    for (int i = 0; i < number(list, "ThreadsList._length"); i++) {
      long each = memory.word(word(list, "ThreadsList._threads") + 8L * i);
      if (number(word(each, "JavaThread._osthread", "Thread._osthread"), "OSThread._thread_id")
          == thread.id()) {
        startAt(each + vm.of("JavaThread._anchor"));
      }
    }
    long interpreter = top == 0 ? 0 : word(bias, "AbstractInterpreter._code");
    for (boolean more = true; more && top != 0 && stack.wantsMore(); ) {
      long offset = returnTo - word(interpreter, "StubQueue._stub_buffer");
      if (returnTo == word(bias, "StubRoutines._call_stub_return_address")) {
        startAt(memory.word(framePointer + CALL_WRAPPER) + vm.of("JavaCallWrapper._anchor"));
      } else {
        boolean inInterpreter =
            offset >= 0 && offset < number(interpreter, "StubQueue._buffer_limit");
        more = inInterpreter ? interpreted(stack) : compiled(stack);
      }
    }
  }

  /** Go to where the thread last left Java. */
  private void startAt(long anchor) {
    top = word(anchor, "JavaFrameAnchor._last_Java_sp");
    framePointer = word(anchor, "JavaFrameAnchor._last_Java_fp");
    returnTo = word(anchor, "JavaFrameAnchor._last_Java_pc");
    returnTo = returnTo == 0 && top != 0 ? memory.word(top - 8) : returnTo;
  }

  private boolean interpreted(StackBuilder stack) {
    long method = memory.word(framePointer + METHOD);
    int index = (int) (memory.word(framePointer + BYTECODE) - methods.bytecode(method));
    top = memory.word(framePointer + SENDER);
    returnTo = memory.word(framePointer + 8);
    framePointer = memory.word(framePointer);
    return methods.add(method, index, stack);
  }

  private boolean compiled(StackBuilder stack) {
    long blob = blobAt(returnTo);
    int size = number(blob, "CodeBlob._frame_size");
    boolean more =
        size > 0
            && (!memory.string(word(blob, "CodeBlob._name")).equals("nmethod")
                || addScopes(blob, stack));
    top += 8L * size;
    returnTo = memory.word(top - 8);
    framePointer = memory.word(top - 16);
    return more;
  }

  /** Each segment of a heap says how far back its block starts. */
  private long blobAt(long address) {
    long heaps = word(bias, "CodeCache._heaps");
    for (int i = 0; i < number(heaps, "GrowableArrayBase._len"); i++) {
      long heap = memory.word(word(heaps, "GrowableArray<int>._data") + 8L * i);
      long low = word(heap + vm.of("CodeHeap._memory"), "VirtualSpace._low");
      if (address >= low
          && address < word(heap + vm.of("CodeHeap._memory"), "VirtualSpace._high")) {
        int shift = number(heap, "CodeHeap._log2_segment_size");
        long map = word(heap + vm.of("CodeHeap._segmap"), "VirtualSpace._low");
        long segment = (address - low) >> shift;
        for (int back; (back = memory.byteAt(map + segment)) != 0; ) {
          segment -= back;
        }
        return low + (segment << shift) + vm.of("HeapBlock");
      }
    }
    throw new IllegalStateException("No code lies there");
  }

  /**
   * Add the methods that were compiled into one, innermost first. JDK 23 moved their tables out of
   * the code's block.
   */
  private boolean addScopes(long blob, StackBuilder stack) {
    boolean apart = vm.has("nmethod._immutable_data");
    long base = apart ? word(blob, "nmethod._immutable_data") : blob;
    long places = base + number(blob, "nmethod._scopes_pcs_offset");
    long end =
        base + number(blob, apart ? "nmethod._scopes_data_offset" : "nmethod._dependencies_offset");
    long scopes = apart ? end : word(blob, "CompiledMethod._scopes_data_begin");
    long metadata =
        apart
            ? word(blob, "CodeBlob._mutable_data") + number(blob, "CodeBlob._relocation_size")
            : blob + number(blob, "nmethod._metadata_offset");
    long code =
        apart ? blob + number(blob, "CodeBlob._code_offset") : word(blob, "CodeBlob._code_begin");
    // A frame that is to be deoptimised returns to a handler, and keeps its real address in a slot.
    int scope =
        LongStream.of(returnTo, memory.word(top + number(blob, "nmethod._orig_pc_offset")))
            .flatMap(
                address ->
                    LongStream.iterate(places, at -> at < end, at -> at + vm.of("PcDesc"))
                        .filter(at -> code + number(at, "PcDesc._pc_offset") == address))
            .mapToInt(at -> number(at, "PcDesc._scope_decode_offset"))
            .findFirst()
            .orElseThrow();
    boolean more = true;
    while (more && scope != 0 && stack.wantsMore()) {
      JvmMethods.Numbers numbers = methods.new Numbers(scopes + scope);
      scope = numbers.next();
      more =
          methods.add(memory.word(metadata + 8L * (numbers.next() - 1)), numbers.next() - 1, stack);
    }
    return more;
  }
}
