package dev.swaprace.internal.agent;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import dev.swaprace.internal.intercept.jvm.JvmListener;
import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import org.jspecify.annotations.Nullable;

/** Have test frameworks tell the bridge how they are set up, and when a test starts and ends. */
final class FrameworkHooks implements ClassFileTransformer {
  private static final String BUILDER =
      "org/junit/platform/launcher/core/LauncherDiscoveryRequestBuilder";
  private static final String REQUEST = "org/junit/platform/engine/ExecutionRequest";
  private static final String ADAPTER = "org/junit/platform/launcher/core/ExecutionListenerAdapter";
  private static final String NOTIFIER = "org/junit/runner/notification/RunNotifier";
  private static final String TESTNG = "org/testng/TestNG";

  /** Name a method that passes on the object that it is called on, and its first arguments. */
  enum Hook {
    PLATFORM_PARAMETER(BUILDER, "configurationParameter", 1),
    PLATFORM_DISCOVERS(BUILDER, "build", 0),
    PLATFORM_EXECUTES(REQUEST, "getEngineExecutionListener", 0),
    PLATFORM_STARTED(ADAPTER, "executionStarted", 1),
    PLATFORM_FINISHED(ADAPTER, "executionFinished", 2),
    JUNIT3_RUNS("org/junit/internal/runners/JUnit38ClassRunner", "run", 0),
    JUNIT4_RUNS("org/junit/runners/ParentRunner", "run", 0),
    JUNIT4_STARTED(NOTIFIER, "fireTestStarted", 1),
    JUNIT4_FAILED(NOTIFIER, "fireTestFailure", 1),
    JUNIT4_SKIPPED(NOTIFIER, "fireTestAssumptionFailed", 1),
    JUNIT4_FINISHED(NOTIFIER, "fireTestFinished", 1),
    TESTNG_RUNS(TESTNG, "run", 0),
    // Maven asks this only once something has failed.
    SUREFIRE_FAILED("org/apache/maven/plugin/surefire/SurefirePlugin", "isTestFailureIgnore", 0),
    SUREFIRE_MOJO_FAILED("org/apache/maven/plugin/surefire/SurefireMojo", "isTestFailureIgnore", 0),
    FAILSAFE_FAILED("org/apache/maven/plugin/failsafe/VerifyMojo", "isTestFailureIgnore", 0);

    private final String type;
    private final String method;

    /** How many it passes on. All of those are references. */
    private final int arguments;

    Hook(String type, String method, int arguments) {
      this.type = type;
      this.method = method;
      this.arguments = arguments;
    }
  }

  private static final Map<String, Map<String, Hook>> HOOKS =
      Stream.of(Hook.values())
          .collect(groupingBy(hook -> hook.type, toMap(hook -> hook.method, hook -> hook)));

  /** A JVM may load the others only to look for tests. */
  private static final Set<String> RUN_TESTS = Set.of(ADAPTER, NOTIFIER, TESTNG);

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
    Map<String, Hook> methods = name == null ? null : HOOKS.get(name);
    if (methods == null) {
      return null;
    }
    if (RUN_TESTS.contains(name)) {
      seen = true;
    }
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
              Hook hook = methods.get(method);
              return hook != null && (access & Opcodes.ACC_STATIC) == 0
                  ? new Announcing(next, hook.name(), hook.arguments + 1)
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
    private final String hook;
    private final int values;

    Announcing(MethodVisitor next, String hook, int values) {
      super(Opcodes.ASM9, next);
      this.hook = hook;
      this.values = values;
    }

    @Override
    public void visitCode() {
      super.visitCode();
      visitLdcInsn(JvmListener.FRAMEWORK + hook);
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
