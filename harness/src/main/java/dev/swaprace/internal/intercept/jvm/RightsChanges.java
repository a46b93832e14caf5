package dev.swaprace.internal.intercept.jvm;

import java.util.List;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;

/**
 * Announce each {@code fchmod} and {@code fchown} of NIO's attribute views to {@link
 * Bridge#changesRights}. They are hooked where they are called, since they are native on JDK 17.
 */
final class RightsChanges extends MethodVisitor {
  static final List<String> VIEWS =
      List.of(
          "sun/nio/fs/UnixSecureDirectoryStream$PosixFileAttributeViewImpl",
          "sun/nio/fs/UnixFileAttributeViews$Posix");

  RightsChanges(MethodVisitor next) {
    super(Opcodes.ASM9, next);
  }

  @Override
  public void visitMethodInsn(
      int opcode, String owner, String name, String descriptor, boolean isInterface) {
    String call = owner.equals(Hooks.DISPATCHER) ? name + descriptor : "";
    if (call.equals("fchmod(II)V")) {
      // The descriptor and the mode become: descriptor, mode, descriptor, -1.
      announce(Opcodes.DUP2, Opcodes.POP, Opcodes.ICONST_M1);
    } else if (call.equals("fchown(III)V")) {
      // The descriptor, user and group become: descriptor, user, group, descriptor, user.
      announce(Opcodes.DUP_X2, Opcodes.POP, Opcodes.DUP2_X1);
    }
    super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
  }

  private void announce(int... copying) {
    for (int instruction : copying) {
      mv.visitInsn(instruction);
    }
    mv.visitMethodInsn(Opcodes.INVOKESTATIC, HookedMethod.BRIDGE, "changesRights", "(II)V", false);
  }

  @Override
  public void visitMaxs(int maxStack, int maxLocals) {
    super.visitMaxs(maxStack + 2, maxLocals);
  }
}
