package dev.swaprace.internal.system.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.stream.IntStream;

/**
 * Decode a file that a user wrote: UTF-8, or UTF-16 with a byte-order mark, as Windows saves it.
 */
public final class TextFile {
  private TextFile() {}

  /** Tell the encoding from the first two bytes. */
  public static Charset charset(byte[] bytes) {
    boolean wide =
        bytes.length > 1
            && ((bytes[0] == -1 && bytes[1] == -2) || (bytes[0] == -2 && bytes[1] == -1));
    return wide ? StandardCharsets.UTF_16 : UTF_8;
  }

  /** Decode, and refuse any other encoding by its line. */
  public static String decode(Path file, byte[] bytes) {
    ByteBuffer in = ByteBuffer.wrap(bytes);
    try {
      return checked(file, charset(bytes).newDecoder().decode(in).toString());
    } catch (CharacterCodingException e) {
      long line = 1 + IntStream.range(0, in.position()).filter(i -> bytes[i] == '\n').count();
      throw new UsageException(
          file
              + ":"
              + line
              + ": This is not UTF-8; it may be Windows-1252. Save the file as UTF-8.",
          e);
    }
  }

  /** Decode a file in whose free text a wrong letter does no harm. */
  public static String decodeLeniently(Path file, byte[] bytes) {
    return checked(file, new String(bytes, charset(bytes)));
  }

  private static String checked(Path file, String text) {
    if (text.substring(0, Math.min(4, text.length())).contains("\0")) {
      throw new UsageException(
          file
              + ":1: This is not UTF-8; it may be UTF-16 with no byte-order mark. Save the file as"
              + " UTF-8.");
    }
    return text.startsWith("\uFEFF") ? text.substring(1) : text;
  }
}
