package dev.swaprace.internal.intercept.jvm;

import java.util.List;
import java.util.Map;
import net.bytebuddy.jar.asm.Label;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;
import org.jspecify.annotations.Nullable;

/** Wrap one method's code: tell the bridge before and after, and fail at its word. */
final class HookedMethod extends MethodVisitor {
  static final String BRIDGE = "java/io/SwapraceBridge";

  private static final String UNIX_PATH = "sun/nio/fs/UnixPath";
  static final String UNIX_EXCEPTION = "sun/nio/fs/UnixException";
  private static final Map<Integer, String> BOXES =
      Map.of(
          Type.BOOLEAN,
          "Boolean",
          Type.CHAR,
          "Character",
          Type.BYTE,
          "Byte",
          Type.SHORT,
          "Short",
          Type.INT,
          "Integer",
          Type.LONG,
          "Long",
          Type.FLOAT,
          "Float",
          Type.DOUBLE,
          "Double");

  private final String hook;
  private final Type type;
  private final boolean isStatic;
  private final List<String> exceptions;
  private final Label body = new Label();

  HookedMethod(
      MethodVisitor next,
      String hook,
      int access,
      String descriptor,
      String @Nullable [] exceptions) {
    super(Opcodes.ASM9, next);
    this.hook = hook;
    this.type = Type.getMethodType(descriptor);
    this.isStatic = (access & Opcodes.ACC_STATIC) != 0;
    this.exceptions = exceptions == null ? List.of() : List.of(exceptions);
  }

  /**
   * Say whether a wrapper of the dispatcher that throws nothing returns an errno. The others return
   * a fact, or 0.
   */
  private boolean returnsErrno() {
    return hook.startsWith(Hooks.DISPATCHER)
        && type.getReturnType().getSort() == Type.INT
        && type.getArgumentTypes().length > 1
        && exceptions.isEmpty();
  }

  @Override
  public void visitCode() {
    super.visitCode();
    mv.visitLdcInsn(hook);
    pushArguments();
    mv.visitMethodInsn(
        Opcodes.INVOKESTATIC, BRIDGE, "enter", "(Ljava/lang/String;[Ljava/lang/Object;)I", false);
    Label proceed = new Label();
    mv.visitInsn(Opcodes.DUP);
    mv.visitJumpInsn(Opcodes.IFEQ, proceed);
    fail();
    mv.visitLabel(proceed);
    mv.visitFrame(Opcodes.F_SAME1, 0, null, 1, new Object[] {Opcodes.INTEGER});
    mv.visitInsn(Opcodes.POP);
    mv.visitLabel(body);
  }

  /** Push an array of the arguments, with the receiver after them. */
  private void pushArguments() {
    Type[] arguments = type.getArgumentTypes();
    mv.visitLdcInsn(arguments.length + 1);
    mv.visitTypeInsn(Opcodes.ANEWARRAY, "java/lang/Object");
    int slot = isStatic ? 0 : 1;
    for (int i = 0; i < arguments.length; i++) {
      mv.visitInsn(Opcodes.DUP);
      mv.visitLdcInsn(i);
      mv.visitVarInsn(arguments[i].getOpcode(Opcodes.ILOAD), slot);
      if (arguments[i].getInternalName().equals(UNIX_PATH)) {
        mv.visitMethodInsn(
            Opcodes.INVOKEVIRTUAL, UNIX_PATH, "getByteArrayForSysCalls", "()[B", false);
      }
      box(arguments[i]);
      mv.visitInsn(Opcodes.AASTORE);
      slot += arguments[i].getSize();
    }
    if (!isStatic) {
      mv.visitInsn(Opcodes.DUP);
      mv.visitLdcInsn(arguments.length);
      mv.visitVarInsn(Opcodes.ALOAD, 0);
      mv.visitInsn(Opcodes.AASTORE);
    }
  }

  /** With the errno on the stack, fail in the way that this method's callers expect. */
  private void fail() {
    Type returned = type.getReturnType();
    if (exceptions.contains(UNIX_EXCEPTION)) {
      mv.visitTypeInsn(Opcodes.NEW, UNIX_EXCEPTION);
      mv.visitInsn(Opcodes.DUP_X1);
      mv.visitInsn(Opcodes.SWAP);
      mv.visitMethodInsn(Opcodes.INVOKESPECIAL, UNIX_EXCEPTION, "<init>", "(I)V", false);
      mv.visitInsn(Opcodes.ATHROW);
    } else if (!exceptions.isEmpty() && exceptions.get(0).startsWith("java/io/")) {
      mv.visitMethodInsn(Opcodes.INVOKESTATIC, BRIDGE, "message", "(I)Ljava/lang/String;", false);
      mv.visitTypeInsn(Opcodes.NEW, exceptions.get(0));
      mv.visitInsn(Opcodes.DUP_X1);
      mv.visitInsn(Opcodes.SWAP);
      mv.visitMethodInsn(
          Opcodes.INVOKESPECIAL, exceptions.get(0), "<init>", "(Ljava/lang/String;)V", false);
      mv.visitInsn(Opcodes.ATHROW);
    } else {
      int failure = hook.startsWith(Hooks.JNR) ? -1 : 0;
      if (!returnsErrno()) {
        switch (returned.getSort()) {
          case Type.VOID -> {}
          case Type.OBJECT, Type.ARRAY -> mv.visitInsn(Opcodes.ACONST_NULL);
          case Type.LONG -> mv.visitLdcInsn((long) failure);
          case Type.FLOAT -> mv.visitLdcInsn((float) failure);
          case Type.DOUBLE -> mv.visitLdcInsn((double) failure);
          case Type.BOOLEAN -> mv.visitLdcInsn(Math.abs(failure));
          default -> mv.visitLdcInsn(failure);
        }
      }
      mv.visitInsn(returned.getOpcode(Opcodes.IRETURN));
    }
  }

  @Override
  public void visitInsn(int opcode) {
    if (opcode >= Opcodes.IRETURN && opcode <= Opcodes.RETURN) {
      Type returned = type.getReturnType();
      if (opcode == Opcodes.RETURN) {
        mv.visitLdcInsn("");
      } else {
        mv.visitInsn(returned.getSize() == 2 ? Opcodes.DUP2 : Opcodes.DUP);
        if (returnsErrno()) {
          mv.visitInsn(Opcodes.INEG);
        }
        box(returned);
      }
      tellExit();
    }
    super.visitInsn(opcode);
  }

  @Override
  public void visitMaxs(int maxStack, int maxLocals) {
    Label thrown = new Label();
    mv.visitTryCatchBlock(body, thrown, thrown, null);
    mv.visitLabel(thrown);
    mv.visitFrame(Opcodes.F_FULL, 0, new Object[0], 1, new Object[] {"java/lang/Throwable"});
    mv.visitInsn(Opcodes.DUP);
    tellExit();
    mv.visitInsn(Opcodes.ATHROW);
    super.visitMaxs(maxStack + 7, maxLocals);
  }

  private void tellExit() {
    mv.visitLdcInsn(hook);
    mv.visitMethodInsn(
        Opcodes.INVOKESTATIC, BRIDGE, "exit", "(Ljava/lang/Object;Ljava/lang/String;)V", false);
  }

  private void box(Type value) {
    String box = BOXES.get(value.getSort());
    if (box != null) {
      mv.visitMethodInsn(
          Opcodes.INVOKESTATIC,
          "java/lang/" + box,
          "valueOf",
          "(" + value.getDescriptor() + ")Ljava/lang/" + box + ";",
          false);
    }
  }
}
