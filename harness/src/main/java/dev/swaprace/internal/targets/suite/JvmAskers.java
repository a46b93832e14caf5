package dev.swaprace.internal.targets.suite;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.toSet;

import dev.swaprace.internal.intercept.jvm.TestCode;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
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
 * Find the methods of a JVM project that may hold a path which production code has built from
 * something, such as the temp directory. They ask for that thing, call a method that holds such a
 * path, or read a field in which one may have been stored.
 */
final class JvmAskers {
  /** A framework fills this in, where an annotation or a resource has it. */
  private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{[\\w:]*java\\.io\\.tmpdir");

  private static final String CONSTRUCTOR = "<init>";

  private enum Part {
    METHOD,
    ARGUMENTS,
    FIELD
  }

  /** Name what can hold a path. Classes that inherit from each other share their members. */
  private record Holder(Part part, String family, String name) {}

  private final Predicate<String> asks;
  private final Map<String, Boolean> askingTexts = new HashMap<>();
  private final Map<String, String> relatives = new HashMap<>();
  private final Map<Holder, Set<Holder>> flowsTo = new HashMap<>();
  private final Map<String, Set<String>> textsOfTests = new HashMap<>();
  private final Set<Holder> holders = new HashSet<>();
  private boolean inDoubt;

  /** Take a class path, and a test for the texts and names that stand for that thing. */
  JvmAskers(List<String> classPath, Predicate<String> asks) {
    this.asks = asks;
    Map<ClassReader, Boolean> areTests = new LinkedHashMap<>();
    try {
      for (String place : classPath.stream().filter(TestCode::isBuiltHere).toList()) {
        BuildOutput.read(
            place,
            file -> file.endsWith(".class") || !isOfTests(file, place),
            (file, bytes) -> {
              boolean isTests = isOfTests(file, place);
              inDoubt = inDoubt || (!isTests && configures(file, new String(bytes, ISO_8859_1)));
              if (file.endsWith(".class")) {
                areTests.put(BuildOutput.reader(bytes), isTests);
              }
            });
      }
      relate(areTests.keySet());
      areTests.forEach(this::read);
    } catch (IOException | RuntimeException unreadable) {
      inDoubt = true;
    }
    Deque<Holder> waiting = new ArrayDeque<>(holders);
    while (!waiting.isEmpty()) {
      flowsTo.getOrDefault(waiting.pop(), Set.of()).stream()
          .filter(holders::add)
          .forEach(waiting::push);
    }
  }

  /** Say whether a method may hold such a path. */
  boolean mayHold(String className, String method) {
    return inDoubt || holders.contains(holder(Part.METHOD, className.replace('.', '/'), method));
  }

  /** Say whether any test of a class may be handed one. */
  boolean mayBeGiven(String testClass) {
    return mayHold(testClass, CONSTRUCTOR);
  }

  /** Give the string constants of a test's class, and the names that it uses, one to a line. */
  String textsOf(String testClass) {
    return String.join(
        "\n", textsOfTests.getOrDefault(outermost(testClass.replace('.', '/')), Set.of()));
  }

  private static boolean isOfTests(String file, String place) {
    return TestCode.holds(BuildOutput.className(file), place, true);
  }

  private static String outermost(String type) {
    return type.replaceFirst("\\$.*", "");
  }

  private boolean configures(String file, String text) {
    return PLACEHOLDER.matcher(text).find() || (!file.endsWith(".class") && asks.test(text));
  }

  private void relate(Set<ClassReader> classes) {
    Set<String> own = classes.stream().map(ClassReader::getClassName).collect(toSet());
    for (ClassReader type : classes) {
      Stream.concat(Stream.of(type.getSuperName()), Stream.of(type.getInterfaces()))
          .filter(own::contains)
          .filter(parent -> !familyOf(parent).equals(familyOf(type.getClassName())))
          .forEach(parent -> relatives.put(familyOf(type.getClassName()), familyOf(parent)));
    }
  }

  private String familyOf(String type) {
    String relative = relatives.get(type);
    return relative == null ? type : familyOf(relative);
  }

  private Holder holder(Part part, String type, String name) {
    return new Holder(part, name.startsWith("<") ? type : familyOf(type), name);
  }

  private void read(ClassReader reader, boolean isTests) {
    String type = reader.getClassName();
    reader.accept(
        new ClassVisitor(Opcodes.ASM9) {
          @Override
          public MethodVisitor visitMethod(
              int access,
              String name,
              String descriptor,
              @Nullable String generic,
              String @Nullable [] exceptions) {
            // A library may call any method of an object that it is given, and a test framework
            // may hand what one method returns to the tests of its class.
            if (isTests ? !descriptor.endsWith("V") : (access & Opcodes.ACC_STATIC) == 0) {
              flows(holder(Part.METHOD, type, name), holder(Part.METHOD, type, CONSTRUCTOR));
            }
            return new Uses(type, name, isTests);
          }
        },
        ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
  }

  private void flows(Holder from, Holder to) {
    flowsTo.computeIfAbsent(from, unused -> new HashSet<>()).add(to);
  }

  private final class Uses extends MethodVisitor {
    private final String topLevel;
    private final Holder method;
    private final Holder arguments;
    private final boolean isTests;

    Uses(String type, String name, boolean isTests) {
      super(Opcodes.ASM9);
      topLevel = outermost(type);
      this.isTests = isTests;
      method = holder(Part.METHOD, type, name);
      arguments = holder(Part.ARGUMENTS, type, name);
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
        String name, String descriptor, Handle bootstrap, Object... constants) {
      Stream.of(constants).forEach(this::visitLdcInsn);
    }

    @Override
    public void visitMethodInsn(
        int opcode, String owner, String name, String descriptor, boolean onInterface) {
      calls(owner, name);
    }

    @Override
    public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
      Holder field = holder(Part.FIELD, owner, name);
      mentions(name);
      flows(field, method);
      // Production code may also put a path into a collection that a field holds.
      if (descriptor.endsWith(";")
          && (opcode == Opcodes.PUTFIELD
              || opcode == Opcodes.PUTSTATIC
              || (!isTests && !owner.startsWith("java/")))) {
        passesTo(field);
      }
    }

    private void calls(String owner, String name) {
      mentions(name);
      flows(holder(Part.METHOD, owner, name), method);
      passesTo(holder(Part.ARGUMENTS, owner, name));
    }

    private void passesTo(Holder other) {
      flows(method, other);
      flows(arguments, other);
    }

    private void mentions(String text) {
      if (isTests) {
        textsOfTests.computeIfAbsent(topLevel, unused -> new HashSet<>()).add(text);
      } else if (askingTexts.computeIfAbsent(text, asks::test)) {
        holders.add(method);
      }
    }
  }
}
