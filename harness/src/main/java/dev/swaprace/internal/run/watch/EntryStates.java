package dev.swaprace.internal.run.watch;

import dev.swaprace.internal.run.sandbox.Layout;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.linux.Stat;
import dev.swaprace.internal.system.text.Bytes;
import dev.swaprace.internal.system.text.Words;
import dev.swaprace.model.Kind;
import java.util.HexFormat;
import java.util.Objects;
import java.util.zip.CRC32;

/** Describe the entries of a fixture in words that are the same in every sandbox and checkout. */
public final class EntryStates {
  /** A larger file goes by its size. */
  private static final int MAX_READ = 4 << 20;

  /** Up to this size, a file is searched for the sandbox's own path. */
  private static final int MAX_TEXT = 1 << 16;

  /** The owner's rights, and who else may write. The rest varies with the umask. */
  private static final int MODE_BITS = 01702;

  private EntryStates() {}

  static String of(String path, Stat stat, Layout layout) {
    byte[] content =
        switch (stat.kind()) {
          case LINK -> Bytes.encode(Objects.requireNonNullElse(Fs.readLink(path), ""));
          case FILE ->
              stat.size() > MAX_READ || stat.size() == 0
                  ? Bytes.encode(stat.size() == 0 ? "" : Long.toString(stat.size()))
                  : Objects.requireNonNullElse(Fs.contentUnnoticed(path), new byte[0]);
          default -> new byte[0];
        };
    return of(
        stat.kind(), stat.mode(), content.length > MAX_TEXT ? content : scrubbed(content, layout));
  }

  private static byte[] scrubbed(byte[] content, Layout layout) {
    String text = Bytes.decode(content);
    String scrubbed = layout.scrub(text);
    return scrubbed.equals(text) ? content : Bytes.encode(scrubbed);
  }

  /** Give the kind, and a checksum of the mode and the content. */
  public static String of(Kind kind, int mode, byte[] content) {
    CRC32 sum = new CRC32();
    sum.update(content);
    sum.update(Bytes.encode(Integer.toString(mode & MODE_BITS)));
    return Words.of(kind) + " " + HexFormat.of().toHexDigits((int) sum.getValue());
  }

  /** Give the state of an entry that two runs were given: its kind alone, if the rest differs. */
  public static String shared(String first, String second) {
    return first.equals(second) ? first : first.substring(0, first.indexOf(' '));
  }
}
