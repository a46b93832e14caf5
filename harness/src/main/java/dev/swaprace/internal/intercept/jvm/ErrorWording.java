package dev.swaprace.internal.intercept.jvm;

import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;

/** Pass the result of each {@code strerror} in a method through {@link Bridge#words}. */
final class ErrorWording extends MethodVisitor {
  ErrorWording(MethodVisitor next) {
    super(Opcodes.ASM9, next);
  }

  @Override
  public void visitMethodInsn(
      int opcode, String owner, String name, String descriptor, boolean isInterface) {
    boolean wanted = name.equals("strerror") && descriptor.equals("(I)[B");
    if (wanted) {
      mv.visitInsn(Opcodes.DUP);
    }
    mv.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
    if (wanted) {
      mv.visitMethodInsn(Opcodes.INVOKESTATIC, HookedMethod.BRIDGE, "words", "(I[B)[B", false);
    }
  }

  @Override
  public void visitMaxs(int maxStack, int maxLocals) {
    super.visitMaxs(maxStack + 1, maxLocals);
  }
}
