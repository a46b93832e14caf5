package dev.swaprace.internal.intercept.jvm;

import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.JvmFrames;
import dev.swaprace.internal.model.call.StackBuilder;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Read the stack of a call in a test JVM, and say of each frame whether it is production code, a
 * test's or a library's.
 */
public final class ProjectFrames {
  private static final List<String> LOADERS =
      List.of(
          "jdk.internal.loader.",
          "jdk.internal.module.",
          "java.lang.ClassLoader",
          "java.net.URLClassLoader",
          "java.util.ServiceLoader",
          "sun.launcher.",
          "sun.instrument.",
          "com.sun.tools.",
          "sun.tools.attach.");

  /** Unpacks JNR's native code, as for SafeDir. To attack that would take a JVM for each run. */
  public static final String NATIVE_LOADER = "com.kenai.jffi.internal.StubLoader";

  /** What calls tests. Assertions and rules are not here, since tests call those. */
  private static final List<String> RUNNERS =
      List.of(
          "org.junit.platform.",
          "org.junit.jupiter.engine.",
          "org.junit.runner",
          "org.junit.internal.runners.",
          "junit.framework.TestCase",
          "org.testng.internal.",
          "org.testng.TestNG",
          "org.apache.maven.surefire.",
          "org.gradle.api.internal.tasks.testing.",
          "dev.swaprace.internal.");

  private enum Whose {
    PLATFORM,
    LOADER,
    RUNNER,
    TEST,
    LIBRARY,
    PRODUCTION
  }

  private final StackWalker walker =
      StackWalker.getInstance(Set.of(StackWalker.Option.RETAIN_CLASS_REFERENCE), 24);
  private final ClassValue<Whose> owners =
      new ClassValue<>() {
        @Override
        protected Whose computeValue(Class<?> type) {
          return whose(type);
        }
      };

  /** Say whether a class of the JDK reads files only to load code. */
  public static boolean loadsClasses(String name) {
    return startsWithAny(name, LOADERS);
  }

  /** Say whether a class belongs to what calls tests. */
  public static boolean runsTests(String name) {
    return startsWithAny(name, RUNNERS);
  }

  /**
   * List the frames, innermost first. A test framework's is the last, and counts as a test's. Give
   * null where the JDK or JNR loads code.
   */
  public @Nullable List<Frame> read() {
    StackBuilder stack = new StackBuilder();
    return walker.walk(all -> fill(stack, all.iterator())) ? stack.frames() : null;
  }

  private boolean fill(StackBuilder stack, Iterator<StackWalker.StackFrame> frames) {
    boolean belowBridge = false;
    boolean empty = true;
    while (frames.hasNext() && stack.wantsMore()) {
      StackWalker.StackFrame each = frames.next();
      Class<?> type = each.getDeclaringClass();
      if (!belowBridge) {
        belowBridge = type.getName().equals(Callers.BRIDGE);
        continue;
      }
      Whose whose = owners.get(type);
      if (whose == Whose.LOADER && empty) {
        return false;
      }
      if (!empty && JvmFrames.endsAt(type.getName())) {
        break;
      }
      if (whose != Whose.PLATFORM && whose != Whose.LOADER) {
        empty = false;
        Frame frame =
            Frame.of(each.toStackTraceElement())
                .at(each.getByteCodeIndex())
                .ownedBy(
                    whose == Whose.PRODUCTION
                        ? null
                        : whose == Whose.LIBRARY ? Frame.Owner.LIBRARY : Frame.Owner.TEST);
        stack.add(
            JvmFrames.marked(frame), List.of(type, each.getMethodName(), each.getDescriptor()));
        if (whose == Whose.RUNNER) {
          break;
        }
      }
    }
    return true;
  }

  private static Whose whose(Class<?> type) {
    String name = type.getName();
    if (Callers.isPlatform(type)) {
      return loadsClasses(name) ? Whose.LOADER : Whose.PLATFORM;
    }
    if (name.equals(NATIVE_LOADER)) {
      return Whose.LOADER;
    }
    if (runsTests(name)) {
      return Whose.RUNNER;
    }
    Frame.Owner owner = TestCode.ownerOf(name, TestCode.location(type));
    return owner == null
        ? Whose.PRODUCTION
        : owner == Frame.Owner.TEST ? Whose.TEST : Whose.LIBRARY;
  }

  private static boolean startsWithAny(String name, List<String> prefixes) {
    for (String prefix : prefixes) {
      if (name.startsWith(prefix)) {
        return true;
      }
    }
    return false;
  }
}
