package dev.swaprace.internal.intercept.jvm;

import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import org.jspecify.annotations.Nullable;

/** Have some methods call {@link JvmListener#framework} as they are entered. */
public class Announcer implements ClassFileTransformer {
  /**
   * Name a method that passes on the object that it is called on, and its first arguments.
   *
   * @param arguments how many of them, all of which must be references
   * @param hook what the listener is told
   */
  public record Entry(String type, String method, int arguments, String hook) {}

  private static final int STACK = 5;

  private final Map<String, Map<String, Entry>> entries = new HashMap<>();
  private final Consumer<Throwable> failure;

  public Announcer(Collection<Entry> wanted, Consumer<Throwable> failure) {
    this.failure = failure;
    for (Entry entry : wanted) {
      entries.computeIfAbsent(entry.type(), unused -> new HashMap<>()).put(entry.method(), entry);
    }
  }

  boolean changes(Class<?> type) {
    return entries.containsKey(type.getName().replace('.', '/'));
  }

  @Override
  public byte @Nullable [] transform(
      @Nullable ClassLoader loader,
      @Nullable String name,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain domain,
      byte[] bytes) {
    Map<String, Entry> methods = name == null ? null : entries.get(name);
    if (methods == null) {
      return null;
    }
    try {
      return Rewriting.of(bytes, writer -> new OfClass(writer, methods));
    } catch (RuntimeException | LinkageError e) {
      failure.accept(e);
      return null;
    }
  }

  private static final class OfClass extends ClassVisitor {
    private final Map<String, Entry> methods;

    OfClass(ClassVisitor next, Map<String, Entry> methods) {
      super(Opcodes.ASM9, next);
      this.methods = methods;
    }

    @Override
    public MethodVisitor visitMethod(
        int access,
        String method,
        String descriptor,
        @Nullable String generic,
        String @Nullable [] exceptions) {
      MethodVisitor next = super.visitMethod(access, method, descriptor, generic, exceptions);
      Entry entry = methods.get(method);
      return entry != null && (access & Opcodes.ACC_STATIC) == 0 ? new OfMethod(next, entry) : next;
    }
  }

  private static final class OfMethod extends MethodVisitor {
    private final Entry entry;

    OfMethod(MethodVisitor next, Entry entry) {
      super(Opcodes.ASM9, next);
      this.entry = entry;
    }

    @Override
    public void visitCode() {
      super.visitCode();
      visitLdcInsn(JvmListener.FRAMEWORK + entry.hook());
      visitIntInsn(Opcodes.BIPUSH, entry.arguments() + 1);
      visitTypeInsn(Opcodes.ANEWARRAY, "java/lang/Object");
      for (int i = 0; i <= entry.arguments(); i++) {
        visitInsn(Opcodes.DUP);
        visitIntInsn(Opcodes.BIPUSH, i);
        visitVarInsn(Opcodes.ALOAD, i);
        visitInsn(Opcodes.AASTORE);
      }
      visitMethodInsn(
          Opcodes.INVOKESTATIC,
          HookedMethod.BRIDGE,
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
