package dev.swaprace.internal.intercept.stack;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.swaprace.internal.model.fix.Language;
import dev.swaprace.internal.system.elf.Dwarf;
import dev.swaprace.internal.system.elf.DwarfLines;
import dev.swaprace.internal.system.elf.Elf;
import dev.swaprace.internal.system.linux.Fs;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Hold a program or a library on disk, with all that has been worked out from it. */
final class Binary implements AutoCloseable {
  final Elf elf;
  final Language language;
  private final List<Integer> descriptors = new ArrayList<>();
  private final Map<Class<?>, Object> learnt = new HashMap<>();
  private final Map<Integer, Dwarf> readers = new HashMap<>();
  private final Elf debugging;

  Binary(int descriptor, Elf elf) {
    this.elf = elf;
    language =
        elf.section(".go.buildinfo") != null
            ? Language.GO
            : elf.text(".comment").contains("rustc") ? Language.RUST : Language.C;
    descriptors.add(descriptor);
    debugging = elf.section(".debug_line") != null ? elf : separate(elf);
  }

  /** Find the file that a distribution's package of debugging symbols has for it. */
  private Elf separate(Elf stripped) {
    String note =
        HexFormat.of().formatHex(stripped.text(".note.gnu.build-id").getBytes(ISO_8859_1));
    int descriptor =
        note.length() < 36
            ? -1
            : Fs.open(
                Fs.CWD,
                "/usr/lib/debug/.build-id/"
                    + note.substring(32, 34)
                    + "/"
                    + note.substring(34)
                    + ".debug",
                0,
                0);
    Elf found = descriptor < 0 ? null : Elf.of(descriptor);
    if (found == null) {
      Fs.close(descriptor);
      return stripped;
    }
    descriptors.add(descriptor);
    return found;
  }

  /** Work something out once. */
  <T> T learn(Class<T> type, Supplier<T> how) {
    return type.cast(learnt.computeIfAbsent(type, unused -> how.get()));
  }

  boolean hasLines() {
    return debugging.section(".debug_line") != null;
  }

  boolean hasSymbols() {
    return debugging.section(".symtab") != null;
  }

  String functionAt(long address) {
    return debugging.functionAt(address);
  }

  Optional<Dwarf.Rule> ruleAt(long address) {
    return readers.computeIfAbsent(descriptors.get(0), Dwarf::new).ruleAt(address);
  }

  List<DwarfLines.Line> linesAt(long address) {
    return hasLines()
        ? readers
            .computeIfAbsent(descriptors.get(descriptors.size() - 1), Dwarf::new)
            .linesAt(address)
        : List.of();
  }

  @Override
  public void close() {
    readers.values().forEach(Dwarf::close);
    descriptors.forEach(Fs::close);
  }
}
