package dev.swaprace.internal.intercept.stack;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.JvmFrames;
import dev.swaprace.internal.model.call.StackBuilder;
import dev.swaprace.internal.system.linux.ProcessMemory;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Describe the methods of a running HotSpot JVM. */
final class JvmMethods {
  private static final List<String> JDK = List.of("java.", "javax.", "jdk.", "sun.", "com.sun.");

  private final ProcessMemory memory;
  private final VmStructs vm;

  JvmMethods(ProcessMemory memory, VmStructs vm) {
    this.memory = memory;
    this.vm = vm;
  }

  private long constants(long method) {
    return memory.word(method + vm.of("Method._constMethod"));
  }

  long bytecode(long method) {
    return constants(method) + vm.of("ConstMethod");
  }

  /** Add a frame unless it is the JDK's, and say whether the stack goes on past it. */
  boolean add(long method, int index, StackBuilder stack) {
    long constants = constants(method);
    long pool = memory.word(constants + vm.of("ConstMethod._constants"));
    String type =
        symbol(
                memory.word(
                    memory.word(pool + vm.of("ConstantPool._pool_holder")) + vm.of("Klass._name")))
            .replace('/', '.');
    if (JDK.stream().noneMatch(type::startsWith) && !type.contains("$$Lambda")) {
      long file = pool + vm.of("ConstantPool._source_file_name_index");
      Frame frame =
          new Frame(
              type,
              inPool(pool, constants + vm.of("ConstMethod._name_index")),
              memory.shortAt(file) == 0 ? type : inPool(pool, file),
              line(method, index));
      stack.add(JvmFrames.marked(frame.at(index)), method);
    }
    return !JvmFrames.endsAt(type);
  }

  private String inPool(long pool, long index) {
    return symbol(memory.word(pool + vm.of("ConstantPool") + 8L * memory.shortAt(index)));
  }

  private String symbol(long symbol) {
    return new String(
        memory.bytes(
            symbol + vm.of("Symbol._body"), memory.shortAt(symbol + vm.of("Symbol._length"))),
        UTF_8);
  }

  /** The table of lines follows the bytecode, as steps in the index and the line. */
  private int line(long method, int index) {
    long constants = constants(method);
    if ((memory.byteAt(constants + vm.of("ConstMethod._flags._flags", "ConstMethod._flags")) & 1)
        == 0) {
      return 0;
    }
    Numbers table =
        new Numbers(bytecode(method) + memory.shortAt(constants + vm.of("ConstMethod._code_size")));
    NavigableMap<Integer, Integer> lines = new TreeMap<>(Map.of(-1, 0));
    for (int step, start = 0, line = 0;
        (step = table.nextByte()) != 0;
        lines.putIfAbsent(start, line)) {
      start += step == 0xFF ? table.nextSigned() : step >> 3;
      line += step == 0xFF ? table.nextSigned() : step & 7;
    }
    return lines.floorEntry(Math.max(0, index)).getValue();
  }

  /** Read HotSpot's packed numbers. */
  final class Numbers {
    // JDK 20, which renamed this field, also took the byte 0 out of use.
    private final int lowest = vm.has("GrowableArrayBase._capacity") ? 1 : 0;
    private long at;

    Numbers(long at) {
      this.at = at;
    }

    int nextByte() {
      return memory.byteAt(at++);
    }

    int next() {
      int sum = 0;
      for (int shift = 0, part = 0xFF; part >= 192 && shift <= 24; shift += 6) {
        part = nextByte();
        sum += (part - lowest) << shift;
      }
      return sum;
    }

    int nextSigned() {
      int number = next();
      return (number >>> 1) ^ -(number & 1);
    }
  }
}
