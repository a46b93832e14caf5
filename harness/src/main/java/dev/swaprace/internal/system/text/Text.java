package dev.swaprace.internal.system.text;

import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;

/** Put users' text into messages so that it stays text. */
public final class Text {
  private static final Pattern SHELL_SAFE = Pattern.compile("[\\w@%+=:,./-]+");

  private static final int FEW = 4;

  private Text() {}

  /** Escape what a terminal or a page would act on, and bytes that are not UTF-8. */
  public static String printable(String text) {
    StringBuilder out = new StringBuilder(text.length());
    for (int c : text.codePoints().toArray()) {
      int type = Character.getType(c);
      if (c == '\n') {
        out.append("\\n");
      } else if (c == '\t') {
        out.append("\\t");
      } else if (Bytes.isRawByte(c) || c < 0x20 || c == 0x7F) {
        out.append("\\x").append(HexFormat.of().toHexDigits((byte) c));
      } else if (type == Character.CONTROL
          || type == Character.FORMAT
          || type == Character.SURROGATE
          || type == Character.LINE_SEPARATOR
          || type == Character.PARAGRAPH_SEPARATOR
          || c == 0xFFFE
          || c == 0xFFFF) {
        out.append("\\u{").append(Integer.toHexString(c)).append('}');
      } else {
        out.appendCodePoint(c);
      }
    }
    return out.toString();
  }

  /** Quote one word for a POSIX shell. */
  public static String shell(String word) {
    return SHELL_SAFE.matcher(word).matches() ? word : "'" + word.replace("'", "'\\''") + "'";
  }

  /** Write a number with its noun: "1 call", "2 calls". */
  public static String count(long number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }

  /** List the first few of some names, and count the rest. */
  public static String few(List<String> names) {
    return names.size() <= FEW + 1
        ? String.join(", ", names)
        : String.join(", ", names.subList(0, FEW)) + " and " + (names.size() - FEW) + " more";
  }

  /** Give the first line of a throwable's message, after its class. */
  public static String summary(Throwable thrown) {
    String message = thrown.getMessage();
    String name = thrown.getClass().getSimpleName();
    if (message == null || message.isBlank()) {
      return name;
    }
    String flat = String.join(" ", message.strip().split("\\s*\\R\\s*"));
    return name + ": " + shortened(flat, 300);
  }

  public static String shortened(String text, int length) {
    return text.length() > length ? text.substring(0, length) + "..." : text;
  }

  /** Digest some parts into hex digits that are the same on every machine. */
  public static String digest(int digits, String... parts) {
    // FNV-1a with a final mix: ids need to be stable, not secret, and MessageDigest is slow to
    // load.
    long hash = 0xcbf29ce484222325L;
    for (byte b : Bytes.encode(String.join("\0", parts))) {
      hash = (hash ^ (b & 0xFF)) * 0x100000001b3L;
    }
    hash = (hash ^ (hash >>> 33)) * 0xff51afd7ed558ccdL;
    return HexFormat.of().toHexDigits(hash ^ (hash >>> 33)).substring(0, digits);
  }
}
