package dev.swaprace.internal.intercept.stack;

import dev.swaprace.internal.system.linux.ProcessMemory;
import java.util.HashMap;
import java.util.Map;
import java.util.function.ToLongFunction;

/** Hold the offsets of HotSpot's own structures, from the tables that it exports for debuggers. */
final class VmStructs {
  private final Map<String, Long> numbers = new HashMap<>();

  VmStructs(ProcessMemory memory, Image.Module jvm) {
    ToLongFunction<String> setting = name -> memory.word(jvm.exported("gHotSpotVM" + name));
    long type = setting.applyAsLong("StructEntryTypeNameOffset");
    long field = setting.applyAsLong("StructEntryFieldNameOffset");
    long isStatic = setting.applyAsLong("StructEntryIsStaticOffset");
    long address = setting.applyAsLong("StructEntryAddressOffset");
    long offset = setting.applyAsLong("StructEntryOffsetOffset");
    for (long at = setting.applyAsLong("Structs");
        memory.word(at + type) != 0;
        at += setting.applyAsLong("StructEntryArrayStride")) {
      numbers.put(
          memory.string(memory.word(at + type)) + "." + memory.string(memory.word(at + field)),
          memory.intAt(at + isStatic) != 0
              ? memory.word(at + address) - jvm.bias()
              : memory.word(at + offset));
    }
    long name = setting.applyAsLong("TypeEntryTypeNameOffset");
    for (long at = setting.applyAsLong("Types");
        memory.word(at + name) != 0;
        at += setting.applyAsLong("TypeEntryArrayStride")) {
      numbers.put(
          memory.string(memory.word(at + name)),
          memory.word(at + setting.applyAsLong("TypeEntrySizeOffset")));
    }
  }

  boolean has(String name) {
    return numbers.containsKey(name);
  }

  /**
   * Give a field's offset, a static field's address in the library, or a type's size, under the
   * first of its names that this version has.
   */
  long of(String... names) {
    for (String name : names) {
      Long number = numbers.get(name);
      if (number != null) {
        return number;
      }
    }
    throw new IllegalStateException("This JVM has no " + names[0]);
  }
}
