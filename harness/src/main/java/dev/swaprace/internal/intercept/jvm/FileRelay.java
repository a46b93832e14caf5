package dev.swaprace.internal.intercept.jvm;

import java.io.File;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Collection;
import java.util.List;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;

/**
 * Put hookable methods between {@code File} and {@code java.io.FileSystem}, whose own methods are
 * native on JDK 17.
 */
final class FileRelay {
  private static final String NAME = "java/io/SwapraceFileRelay";

  private FileRelay() {}

  /**
   * Generate the class, with one static method for each path call. Unknown methods go into the
   * problems.
   */
  static byte[] generate(Collection<String> problems) throws ClassNotFoundException {
    ClassWriter writer = new ClassWriter(0);
    writer.visit(
        Opcodes.V17,
        Opcodes.ACC_FINAL | Opcodes.ACC_SYNTHETIC,
        NAME,
        null,
        "java/lang/Object",
        null);
    for (Method method : Class.forName("java.io.FileSystem").getDeclaredMethods()) {
      String hook = Hooks.FILE_SYSTEM + "." + method.getName();
      List<Class<?>> parameters = List.of(method.getParameterTypes());
      if (Hooks.signature(hook) != null) {
        relay(writer, hook, method);
      } else if (!Modifier.isStatic(method.getModifiers())
          && !Hooks.HARMLESS.contains(method.getName())
          && (parameters.contains(File.class) || parameters.contains(String.class))) {
        problems.add(hook + " is unknown");
      }
    }
    return writer.toByteArray();
  }

  private static void relay(ClassWriter writer, String hook, Method method) {
    String original = Type.getMethodDescriptor(method);
    String descriptor = withReceiver(original);
    String[] thrown =
        method.getExceptionTypes().length == 0 ? null : new String[] {"java/io/IOException"};
    MethodVisitor code =
        new HookedMethod(
            writer.visitMethod(Opcodes.ACC_STATIC, method.getName(), descriptor, null, thrown),
            hook,
            Opcodes.ACC_STATIC,
            descriptor,
            thrown);
    code.visitCode();
    int slot = 0;
    for (Type argument : Type.getArgumentTypes(descriptor)) {
      code.visitVarInsn(argument.getOpcode(Opcodes.ILOAD), slot);
      slot += argument.getSize();
    }
    code.visitMethodInsn(
        Opcodes.INVOKEVIRTUAL, Hooks.FILE_SYSTEM, method.getName(), original, false);
    code.visitInsn(Type.getReturnType(descriptor).getOpcode(Opcodes.IRETURN));
    code.visitMaxs(slot, slot);
    code.visitEnd();
  }

  /** Send a method's path calls through the relay. */
  static MethodVisitor redirect(MethodVisitor next) {
    return new MethodVisitor(Opcodes.ASM9, next) {
      @Override
      public void visitMethodInsn(
          int opcode, String owner, String name, String descriptor, boolean isInterface) {
        if (owner.equals(Hooks.FILE_SYSTEM) && Hooks.signature(owner + "." + name) != null) {
          super.visitMethodInsn(Opcodes.INVOKESTATIC, NAME, name, withReceiver(descriptor), false);
        } else {
          super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
        }
      }
    };
  }

  private static String withReceiver(String descriptor) {
    return "(L" + Hooks.FILE_SYSTEM + ";" + descriptor.substring(1);
  }
}
