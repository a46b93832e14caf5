package dev.swaprace.internal.intercept.jvm;

import java.util.function.UnaryOperator;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.Opcodes;

/** Pass a class through a visitor, whatever its version. */
final class Rewriting {
  private static final int MAJOR_VERSION = 7;

  private Rewriting() {}

  static byte[] of(byte[] bytes, UnaryOperator<ClassVisitor> visitor) {
    // ASM refuses class files that are newer than itself, though it needs nothing new to copy them.
    byte[] readable = bytes.clone();
    readable[MAJOR_VERSION] = (byte) Math.min(bytes[MAJOR_VERSION], Opcodes.V17);
    ClassReader reader = new ClassReader(readable);
    ClassWriter writer = new ClassWriter(reader, 0);
    reader.accept(visitor.apply(writer), 0);
    byte[] result = writer.toByteArray();
    result[MAJOR_VERSION] = bytes[MAJOR_VERSION];
    return result;
  }
}
