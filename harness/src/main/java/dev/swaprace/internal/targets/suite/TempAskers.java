package dev.swaprace.internal.targets.suite;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.swaprace.internal.intercept.jvm.TestCode;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.Handle;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import org.jspecify.annotations.Nullable;

/**
 * Find the methods of a JVM project that may hold a temp path which production code has built. They
 * ask for the temp directory, or use a method or a field of one that does. Methods and fields go by
 * their bare names, so that no override is missed.
 */
final class TempAskers {
  /** A framework fills this in, where an annotation or a resource has it. */
  private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{[\\w:]*java\\.io\\.tmpdir");

  private final Predicate<String> asks;
  private final Map<String, Set<String>> flowsTo = new HashMap<>();
  private final Map<String, Set<String>> textsOfTests = new HashMap<>();
  private final Set<String> holders = new HashSet<>();
  private boolean inDoubt;

  /** Take a class path, and a test for the texts and names that stand for the temp directory. */
  TempAskers(List<String> classPath, Predicate<String> asks) {
    this.asks = asks;
    try {
      for (String place : classPath.stream().filter(TestCode::isBuiltHere).toList()) {
        BuildOutput.read(place, any -> true, (file, bytes) -> read(place, file, bytes));
      }
    } catch (IOException | RuntimeException unreadable) {
      inDoubt = true;
    }
    Deque<String> waiting = new ArrayDeque<>(holders);
    while (!waiting.isEmpty()) {
      flowsTo.getOrDefault(waiting.pop(), Set.of()).stream()
          .filter(holders::add)
          .forEach(waiting::push);
    }
  }

  /** Say whether a method may hold such a path. */
  boolean mayHold(String className, String method) {
    return inDoubt || holders.contains(node(className, method));
  }

  /** Give the string constants of a test's class, and the names that it uses, one to a line. */
  String textsOf(String testClass) {
    return String.join("\n", textsOfTests.getOrDefault(outermost(testClass), Set.of()));
  }

  private static String outermost(String className) {
    return className.replaceFirst("\\$.*", "");
  }

  private static String node(String className, String method) {
    return method.startsWith("<") || method.startsWith("lambda$")
        ? className.replace('/', '.') + "#" + method
        : method + "()";
  }

  private void read(String place, String file, byte[] bytes) {
    String type = BuildOutput.className(file);
    boolean isTests = TestCode.holds(type, place, true);
    boolean isClass = file.endsWith(".class");
    if (!isTests) {
      String text = new String(bytes, ISO_8859_1);
      inDoubt |= PLACEHOLDER.matcher(text).find() || (!isClass && asks.test(text));
    }
    if (isClass) {
      BuildOutput.reader(bytes)
          .accept(
              new ClassVisitor(Opcodes.ASM9) {
                @Override
                public MethodVisitor visitMethod(
                    int access,
                    String name,
                    String descriptor,
                    @Nullable String generic,
                    String @Nullable [] exceptions) {
                  // A library may call any method of an object that it is given, and a test
                  // framework may hand what one method returns to the tests of its class.
                  if (isTests ? !descriptor.endsWith("V") : (access & Opcodes.ACC_STATIC) == 0) {
                    flows(node(type, name), node(type, "<init>"));
                  }
                  return new Uses(type, node(type, name), isTests);
                }
              },
              ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
    }
  }

  private void flows(String from, String to) {
    flowsTo.computeIfAbsent(from, unused -> new HashSet<>()).add(to);
  }

  private final class Uses extends MethodVisitor {
    private final String type;
    private final String method;
    private final boolean isTests;

    Uses(String type, String method, boolean isTests) {
      super(Opcodes.ASM9);
      this.type = type;
      this.method = method;
      this.isTests = isTests;
    }

    @Override
    public void visitLdcInsn(Object value) {
      if (value instanceof String text) {
        mentions('"' + text + '"');
      } else if (value instanceof Handle target) {
        calls(target.getOwner(), target.getName());
      }
    }

    @Override
    public void visitInvokeDynamicInsn(
        String name, String descriptor, Handle bootstrap, Object... arguments) {
      Stream.of(arguments).forEach(this::visitLdcInsn);
    }

    @Override
    public void visitMethodInsn(
        int opcode, String owner, String name, String descriptor, boolean onInterface) {
      calls(owner, name);
    }

    @Override
    public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
      mentions(name);
      flows(name, method);
      // Production code may also keep a path in a collection that a field holds.
      if (opcode == Opcodes.PUTFIELD
          || opcode == Opcodes.PUTSTATIC
          || (!isTests && !owner.startsWith("java/"))) {
        flows(method, name);
      }
    }

    private void calls(String owner, String name) {
      mentions(name);
      flows(node(owner, name), method);
    }

    private void mentions(String text) {
      if (isTests) {
        textsOfTests.computeIfAbsent(outermost(type), unused -> new HashSet<>()).add(text);
      } else if (asks.test(text)) {
        holders.add(method);
      }
    }
  }
}
