package dev.swaprace.internal.intercept.process;

import dev.swaprace.internal.intercept.stack.Stacks;
import dev.swaprace.internal.model.call.CallHandler;
import dev.swaprace.internal.model.call.Signature;
import dev.swaprace.internal.system.linux.ProcessMemory;
import dev.swaprace.internal.system.text.Bytes;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Read the environment that a waiting {@code exec} passes on, and have it pass on another. */
final class ExecEnvironment {
  private record Variable(long address, String name) {}

  private final Notification call;
  private final int argument;
  private final List<Variable> variables = new ArrayList<>();

  ExecEnvironment(Notification call, Signature signature) {
    this.call = call;
    // The program's path comes first, and then its arguments.
    argument = signature.layout().indexOf('p') + 2;
  }

  /** Set the variables that a handler asks for, where that can be done, and give the answer. */
  int amend(CallHandler handler, Stacks stacks, Detours detours, boolean isLeader) {
    Map<String, String> wanted;
    try {
      wanted = handler.variablesFor(call.thread(), this::read);
    } catch (ProcessMemory.Unreadable e) {
      return 0;
    }
    // The new table goes below the caller's stack, in memory that it may share with its parent.
    return !wanted.isEmpty()
            && !stacks.runsGo(call.thread())
            && detours.begin(call, setting(wanted), isLeader)
        ? Tracer.RESTART
        : 0;
  }

  private Map<String, String> read() {
    ProcessMemory memory = new ProcessMemory();
    memory.turnTo(call.thread());
    Map<String, String> environment = new HashMap<>();
    variables.clear();
    for (long at = call.number(argument); at != 0 && memory.word(at) != 0; at += Long.BYTES) {
      String[] parts = memory.string(memory.word(at)).split("=", 2);
      variables.add(new Variable(memory.word(at), parts[0]));
      environment.putIfAbsent(parts[0], parts.length > 1 ? parts[1] : "");
    }
    return environment;
  }

  /** Lay out a table of pointers, and after it the new texts. The others stay where they are. */
  private Detours.Change setting(Map<String, String> wanted) {
    List<Variable> kept =
        variables.stream().filter(variable -> !wanted.containsKey(variable.name())).toList();
    List<byte[]> texts =
        wanted.entrySet().stream()
            .map(entry -> Bytes.encode(entry.getKey() + "=" + entry.getValue() + "\0"))
            .toList();
    int free = (kept.size() + texts.size() + 1) * Long.BYTES;
    ByteBuffer table =
        ByteBuffer.allocate(free + texts.stream().mapToInt(text -> text.length).sum())
            .order(ByteOrder.nativeOrder());
    kept.forEach(variable -> table.putLong(variable.address()));
    List<Integer> pointers = new ArrayList<>();
    for (byte[] text : texts) {
      pointers.add(table.position());
      table.putLong(free).put(free, text);
      free += text.length;
    }
    return new Detours.Change(Map.of(argument, table.array()), Map.of(), pointers, false);
  }
}
