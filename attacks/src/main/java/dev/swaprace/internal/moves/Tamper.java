package dev.swaprace.internal.moves;

import dev.swaprace.internal.run.FullEntry;
import dev.swaprace.internal.system.text.Words;
import dev.swaprace.model.Kind;
import dev.swaprace.spi.Entry;
import dev.swaprace.spi.Move;
import dev.swaprace.spi.Opening;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Replace a file by a copy with a small change. It fits only between two fetches of the file, so
 * the search places it.
 */
final class Tamper implements Move {
  /**
   * What can follow a compressed file in the place of a newline, by its magic number: an empty
   * stream, or padding.
   */
  private static final Map<String, String> TAILS =
      Map.of(
          "1f8b08", "1f8b080000000000000303000000000000000000", // gzip
          "425a68", "425a683917724538509000000000", // bzip2
          "fd377a585a00", "00000000", // xz
          "28b52ffd", "502a4d1800000000", // zstd
          "04224d18", "502a4d1800000000"); // lz4

  @Override
  public String name() {
    return Moves.TAMPER;
  }

  @Override
  public List<String> variants(Opening opening) {
    return List.of();
  }

  @Override
  public boolean apply(String variant, Entry entry) {
    State.Change change =
        variant.isEmpty()
            ? State.Change.APPENDED
            : Words.parse(State.Change.class, "change", variant);
    FullEntry file = Moves.full(entry);
    byte[] supplied = file.supplied();
    return change == State.Change.SUPPLIED
        ? supplied != null && file.tamper(content -> supplied)
        : file.tamper(content -> changed(content, change));
  }

  private static byte[] changed(byte[] content, State.Change change) {
    if (change == State.Change.APPENDED || content.length == 0) {
      String start = HexFormat.of().formatHex(content, 0, Math.min(content.length, 6));
      byte[] tail =
          HexFormat.of()
              .parseHex(
                  TAILS.entrySet().stream()
                      .filter(format -> start.startsWith(format.getKey()))
                      .map(Map.Entry::getValue)
                      .findFirst()
                      .orElse("0a"));
      return ByteBuffer.allocate(content.length + tail.length).put(content).put(tail).array();
    }
    int at =
        change == State.Change.FIRST_BYTE
            ? 0
            : change == State.Change.MIDDLE_BYTE
                ? content.length / 2
                : IntStream.range(0, content.length)
                    .filter(i -> Character.isLetterOrDigit(content[i] & 0x7F))
                    .max()
                    .orElse(content.length - 1);
    byte[] copy = content.clone();
    // A letter stays a letter and a digit a digit, so that the text may still be parsed.
    copy[at] += "9zZ".indexOf(copy[at]) >= 0 ? (byte) -1 : (byte) 1;
    return copy;
  }

  @Override
  public Optional<Kind> restorableAs() {
    return Optional.of(Kind.FILE);
  }

  @Override
  public int weight() {
    return 0;
  }

  @Override
  public boolean isPlainest(String variant) {
    return variant.equals(Words.of(State.Change.APPENDED));
  }

  @Override
  public Wording describe(String variant, String entry, String decoy, boolean planted) {
    return new Wording(
        "change",
        entry,
        switch (variant) {
          case "", "appended" -> "by a harmless addition at its end";
          case "supplied" -> "to the supplied content";
          default -> "in one byte";
        });
  }
}
