package dev.swaprace.internal.agent;

import dev.swaprace.internal.intercept.jvm.JvmListener;
import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import org.jspecify.annotations.Nullable;

/** Have test frameworks tell the bridge when a test starts and ends. */
final class FrameworkHooks implements ClassFileTransformer {
  static final String PLATFORM = "org/junit/platform/launcher/core/ExecutionListenerAdapter";
  static final String JUNIT4 = "org/junit/runner/notification/RunNotifier";
  static final String TESTNG = "org/testng/TestNG";

  /**
   * Each passes on the object that it is called on, and its arguments. All of those are references.
   */
  private static final Map<String, Set<String>> METHODS =
      Map.of(
          PLATFORM, Set.of("executionStarted", "executionFinished"),
          JUNIT4,
              Set.of(
                  "fireTestStarted",
                  "fireTestFailure",
                  "fireTestAssumptionFailed",
                  "fireTestFinished"),
          TESTNG, Set.of("run"));

  private static final int MAJOR_VERSION = 7;
  private static final int STACK = 5;

  private final Consumer<Throwable> failure;
  private volatile boolean seen;

  FrameworkHooks(Consumer<Throwable> failure) {
    this.failure = failure;
  }

  /** Say whether this JVM has loaded a test framework. */
  boolean seen() {
    return seen;
  }

  @Override
  public byte @Nullable [] transform(
      @Nullable ClassLoader loader,
      @Nullable String name,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain domain,
      byte[] bytes) {
    Set<String> methods = name == null ? null : METHODS.get(name);
    if (methods == null) {
      return null;
    }
    seen = true;
    try {
      byte[] readable = bytes.clone();
      readable[MAJOR_VERSION] = (byte) Math.min(bytes[MAJOR_VERSION], Opcodes.V17);
      ClassReader reader = new ClassReader(readable);
      ClassWriter writer = new ClassWriter(reader, 0);
      reader.accept(
          new ClassVisitor(Opcodes.ASM9, writer) {
            @Override
            public MethodVisitor visitMethod(
                int access,
                String method,
                String descriptor,
                @Nullable String generic,
                String @Nullable [] exceptions) {
              MethodVisitor next =
                  super.visitMethod(access, method, descriptor, generic, exceptions);
              return methods.contains(method) && (access & Opcodes.ACC_STATIC) == 0
                  ? new Announcing(
                      next,
                      method,
                      net.bytebuddy.jar.asm.Type.getArgumentTypes(descriptor).length + 1)
                  : next;
            }
          },
          0);
      byte[] result = writer.toByteArray();
      result[MAJOR_VERSION] = bytes[MAJOR_VERSION];
      return result;
    } catch (RuntimeException | LinkageError e) {
      failure.accept(e);
      return null;
    }
  }

  private static final class Announcing extends MethodVisitor {
    private final String method;
    private final int values;

    Announcing(MethodVisitor next, String method, int values) {
      super(Opcodes.ASM9, next);
      this.method = method;
      this.values = values;
    }

    @Override
    public void visitCode() {
      super.visitCode();
      visitLdcInsn(JvmListener.FRAMEWORK + method);
      visitIntInsn(Opcodes.BIPUSH, values);
      visitTypeInsn(Opcodes.ANEWARRAY, "java/lang/Object");
      for (int i = 0; i < values; i++) {
        visitInsn(Opcodes.DUP);
        visitIntInsn(Opcodes.BIPUSH, i);
        visitVarInsn(Opcodes.ALOAD, i);
        visitInsn(Opcodes.AASTORE);
      }
      visitMethodInsn(
          Opcodes.INVOKESTATIC,
          "java/io/SwapraceBridge",
          "enter",
          "(Ljava/lang/String;[Ljava/lang/Object;)I",
          false);
      visitInsn(Opcodes.POP);
    }

    @Override
    public void visitMaxs(int stack, int locals) {
      super.visitMaxs(Math.max(stack, STACK), locals);
    }
  }
}
