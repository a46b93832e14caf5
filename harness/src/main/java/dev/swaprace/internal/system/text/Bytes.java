package dev.swaprace.internal.system.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;

/**
 * Carry a file name in a string without loss. Valid UTF-8 is decoded; each other byte becomes the
 * lone surrogate U+DC00 plus its value, as in Python.
 */
public final class Bytes {
  private Bytes() {}

  public static String decode(byte[] bytes) {
    return decode(bytes, 0, bytes.length);
  }

  public static String decode(byte[] bytes, int offset, int length) {
    String plain = new String(bytes, offset, length, UTF_8);
    if (plain.indexOf('\uFFFD') < 0) {
      return plain;
    }
    ByteBuffer in = ByteBuffer.wrap(bytes, offset, length);
    CharBuffer out = CharBuffer.allocate(length);
    CharsetDecoder decoder = UTF_8.newDecoder();
    while (decoder.decode(in, out, true).isError()) {
      out.put((char) (0xDC00 | (in.get() & 0xFF)));
    }
    return out.flip().toString();
  }

  public static byte[] encode(String text) {
    byte[] plain = text.getBytes(UTF_8);
    boolean replaced = false;
    for (byte b : plain) {
      replaced |= b == '?';
    }
    if (!replaced) {
      return plain;
    }
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    for (int c : text.codePoints().toArray()) {
      if (isRawByte(c)) {
        out.write(c & 0xFF);
      } else {
        out.writeBytes(Character.toString(c).getBytes(UTF_8));
      }
    }
    return out.toByteArray();
  }

  static boolean isRawByte(int codePoint) {
    return codePoint >= 0xDC80 && codePoint <= 0xDCFF;
  }
}
