package dev.swaprace.safedir;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.Arrays;

/**
 * Convert names. A <i>raw</i> name has one char for each byte, so one that is not UTF-8 still leads
 * to its file.
 */
final class RawNames {
  private RawNames() {}

  static String raw(String text) {
    if (isAscii(text)) {
      return text;
    }
    if (!UTF_8.newEncoder().canEncode(text)) {
      throw new InvalidPathException(text, "Holds half of a surrogate pair");
    }
    return new String(text.getBytes(UTF_8), ISO_8859_1);
  }

  static String text(String raw) {
    return isAscii(raw) ? raw : new String(raw.getBytes(ISO_8859_1), UTF_8);
  }

  static byte[] forC(String raw) {
    return Arrays.copyOf(raw.getBytes(ISO_8859_1), raw.length() + 1);
  }

  /** Write a raw name in ASCII, which the JDK's paths hold in any locale. */
  static String escaped(String raw) {
    if (raw.indexOf('%') < 0 && isAscii(raw)) {
      return raw;
    }
    StringBuilder out = new StringBuilder();
    for (int i = 0; i < raw.length(); i++) {
      char next = raw.charAt(i);
      out.append(next == '%' || next > 127 ? "%" + Integer.toHexString(next) : next);
    }
    return out.toString();
  }

  static String unescaped(String ascii) {
    if (ascii.indexOf('%') < 0) {
      return ascii;
    }
    StringBuilder out = new StringBuilder();
    for (int i = 0; i < ascii.length(); i += ascii.charAt(i) == '%' ? 3 : 1) {
      char next = ascii.charAt(i);
      out.append(next == '%' ? (char) Integer.parseInt(ascii.substring(i + 1, i + 3), 16) : next);
    }
    return out.toString();
  }

  /** Give the raw form of a name that stands for one entry of a directory, and refuse any other. */
  static String bare(String name) {
    if (name.isEmpty()
        || name.equals(".")
        || name.equals("..")
        || name.indexOf('/') >= 0
        || name.indexOf('\0') >= 0
        || !UTF_8.newEncoder().canEncode(name)) {
      throw notBare(name);
    }
    return raw(name);
  }

  /** Give the last name of a path as {@link #bare} does. */
  static String last(Path path) {
    Path name = path.getFileName();
    String bare = bare(name == null ? path.toString() : name.toString());
    return name instanceof ViewPath ? ((ViewPath) name).raw() : bare;
  }

  static InvalidPathException notBare(String name) {
    return new InvalidPathException(name, "Not a bare name; go down one child(...) at a time");
  }

  static String temporary() {
    return "." + Long.toUnsignedString(Dice.RANDOM.nextLong(), 36) + ".tmp";
  }

  private static final class Dice {
    static final SecureRandom RANDOM = new SecureRandom();
  }

  private static boolean isAscii(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) > 127) {
        return false;
      }
    }
    return true;
  }
}
