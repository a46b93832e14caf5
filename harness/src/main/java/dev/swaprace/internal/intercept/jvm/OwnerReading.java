package dev.swaprace.internal.intercept.jvm;

import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;

/**
 * Pass the user and the group in NIO's file attributes through {@link Bridge#owner}, wherever they
 * are read.
 */
final class OwnerReading extends MethodVisitor {
  static final String ATTRIBUTES = "sun/nio/fs/UnixFileAttributes";

  private final Runnable found;

  OwnerReading(MethodVisitor next, Runnable found) {
    super(Opcodes.ASM9, next);
    this.found = found;
  }

  @Override
  public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
    if (opcode != Opcodes.GETFIELD || !(name.equals("st_uid") || name.equals("st_gid"))) {
      mv.visitFieldInsn(opcode, owner, name, descriptor);
      return;
    }
    found.run();
    mv.visitInsn(Opcodes.DUP);
    mv.visitFieldInsn(opcode, owner, name, descriptor);
    mv.visitInsn(Opcodes.SWAP);
    mv.visitInsn(Opcodes.DUP);
    mv.visitFieldInsn(opcode, owner, "st_dev", "J");
    mv.visitInsn(Opcodes.DUP2_X1);
    mv.visitInsn(Opcodes.POP2);
    mv.visitFieldInsn(opcode, owner, "st_ino", "J");
    mv.visitMethodInsn(Opcodes.INVOKESTATIC, HookedMethod.BRIDGE, "owner", "(IJJ)I", false);
  }

  @Override
  public void visitMaxs(int maxStack, int maxLocals) {
    super.visitMaxs(maxStack + 6, maxLocals);
  }
}
