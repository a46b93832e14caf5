package dev.swaprace.internal.agent;

import dev.swaprace.internal.audit.Caller;
import dev.swaprace.internal.intercept.jvm.ProjectFrames;
import dev.swaprace.internal.intercept.jvm.TestCode;
import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.StackBuilder;
import java.lang.StackWalker.StackFrame;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Decide from the stack whose call it is, and which frame to blame. */
final class Attribution {
  private static final Caller TOOLS = new Caller.LeftOut("by build tools and test frameworks");
  private static final Caller JDK = new Caller.LeftOut("by the JDK for itself");
  private static final Caller NOT_INCLUDED = new Caller.LeftOut("outside the included packages");

  private static final int MAX_LIBRARY_FRAMES = 8;
  private static final String BRIDGE = "java.io.SwapraceBridge";

  /** With no framework in the JVM, a class beside the tests is a program like any other. */
  private static final boolean TESTING =
      Pattern.compile("(junit|testng|surefire|gradle-worker)[^/:]*\\.jar(:|$)")
          .matcher(System.getProperty("java.class.path", ""))
          .find();

  private enum Owner {
    /** The JDK, doing what it was asked. */
    PLATFORM,
    /** The JDK, loading a class or a file of its own. */
    LOADER,
    /** A build tool: whatever it calls works for it. */
    TOOL,
    /** A test framework: what it calls is the user's code, even from a jar. */
    RUNNER,
    LIBRARY,
    USER,
    /** A test, or a class that is compiled with the tests. */
    TEST,
    EXCLUDED
  }

  private static final List<String> BUILD_TOOLS =
      List.of(
          "org.apache.maven.",
          "org.codehaus.plexus.",
          "org.eclipse.aether.",
          "org.eclipse.sisu.",
          "org.gradle.",
          "worker.org.gradle.",
          "org.jacoco.",
          "net.bytebuddy.",
          "com.intellij.rt.",
          "com.kenai.jffi.");
  private static final List<String> RUNNERS =
      List.of(
          "org.junit.",
          "junit.",
          "org.testng.",
          "net.jqwik.",
          "org.mockito.internal.creation.",
          "dev.swaprace.");

  // Skipping hidden frames here is cheaper than having the JVM do it.
  private final StackWalker walker =
      StackWalker.getInstance(
          Set.of(StackWalker.Option.RETAIN_CLASS_REFERENCE, StackWalker.Option.SHOW_HIDDEN_FRAMES),
          24);
  private final List<String> packages;
  private final List<String> excluded;

  private final ClassValue<Owner> owners =
      new ClassValue<>() {
        @Override
        protected Owner computeValue(Class<?> type) {
          return owner(type);
        }
      };

  /**
   * Take the user's packages, and those to leave out. With none of the user's, they are those of
   * classes that are not in a jar.
   */
  Attribution(List<String> include, List<String> exclude) {
    packages = prefixes(include);
    excluded = prefixes(exclude);
  }

  private static List<String> prefixes(List<String> names) {
    List<String> prefixes = new ArrayList<>();
    for (String name : names) {
      prefixes.add(name.replaceFirst("[.*]*$", "."));
    }
    return prefixes;
  }

  Caller caller() {
    return walker.walk(stack -> caller(stack.iterator()));
  }

  private Caller caller(Iterator<StackFrame> stack) {
    boolean belowBridge = false;
    List<StackFrame> frames = new ArrayList<>();
    while (stack.hasNext()) {
      StackFrame frame = stack.next();
      if (!belowBridge) {
        belowBridge = frame.getClassName().equals(BRIDGE);
        continue;
      }
      Owner owner = owners.get(frame.getDeclaringClass());
      if (owner == Owner.USER) {
        frames.add(frame);
        return audited(frames);
      } else if (owner == Owner.TEST || owner == Owner.EXCLUDED) {
        return owner == Owner.TEST ? Caller.TESTS : Caller.EXCLUDED;
      } else if (owner == Owner.LIBRARY && frames.size() < MAX_LIBRARY_FRAMES) {
        frames.add(frame);
      } else if (frames.isEmpty()
          && (owner == Owner.LOADER || (owner == Owner.PLATFORM && initialises(frame)))) {
        return JDK;
      } else if (owner == Owner.TOOL || (owner == Owner.RUNNER && frames.isEmpty())) {
        return TOOLS;
      } else if (owner == Owner.RUNNER) {
        break;
      }
    }
    return frames.isEmpty()
        ? JDK
        : packages.isEmpty() ? audited(frames.subList(0, 1)) : NOT_INCLUDED;
  }

  /**
   * Say whether the JDK is reading its own settings. Its file classes, the most frequent here,
   * never do.
   */
  private static boolean initialises(StackFrame frame) {
    String name = frame.getClassName();
    return !name.startsWith("java.io.")
        && !name.startsWith("java.nio.")
        && !name.startsWith("sun.nio.")
        && frame.getMethodName().equals("<clinit>");
  }

  private Caller audited(List<StackFrame> stack) {
    List<Frame> frames = new ArrayList<>(stack.size());
    for (StackFrame frame : stack) {
      frames.add(Frame.of(frame.toStackTraceElement()));
    }
    Frame innermost = frames.get(0);
    return Caller.Audited.of(
        frames,
        String.join(
            " ",
            innermost.className(),
            innermost.method(),
            Integer.toString(stack.get(0).getByteCodeIndex())),
        () -> walker.walk(all -> callers(all.iterator(), frames.get(frames.size() - 1))));
  }

  /** List the frames above the blamed one, as far as the test. This is done once for each site. */
  private List<Frame> callers(Iterator<StackFrame> all, Frame blamed) {
    StackBuilder stack = new StackBuilder();
    boolean above = false;
    while (all.hasNext() && stack.wantsMore()) {
      StackFrame each = all.next();
      Owner owner = owners.get(each.getDeclaringClass());
      if (above
          && (owner == Owner.RUNNER || owner == Owner.TOOL)
          && stack.frames().get(stack.frames().size() - 1).owner() == Frame.Owner.TEST) {
        break;
      }
      if (owner == Owner.USER
          || owner == Owner.TEST
          || owner == Owner.LIBRARY
          || owner == Owner.EXCLUDED) {
        Frame frame = Frame.of(each.toStackTraceElement());
        above |= frame.equals(blamed);
        if (above) {
          stack.add(
              frame.ownedBy(
                  owner == Owner.TEST
                      ? Frame.Owner.TEST
                      : owner == Owner.LIBRARY ? Frame.Owner.LIBRARY : null),
              List.of(each.getClassName(), each.getMethodName(), each.getDescriptor()));
        }
      }
    }
    return stack.frames().stream().skip(1).toList();
  }

  private Owner owner(Class<?> type) {
    String name = type.getName();
    String module = type.getModule().getName();
    if ((module != null && (module.startsWith("java.") || module.startsWith("jdk.")))
        || name.startsWith("jdk.internal.")) {
      return ProjectFrames.loadsClasses(name) ? Owner.LOADER : Owner.PLATFORM;
    }
    if (type.isHidden() || name.startsWith("jnr.") || name.contains("$jnr$ffi$")) {
      return Owner.PLATFORM;
    }
    boolean included = startsWithAny(name + ".", packages);
    if (!included && startsWithAny(name, RUNNERS)) {
      return Owner.RUNNER;
    }
    if (TESTING && TestCode.holds(name, TestCode.location(type), included || isOutsideAJar(type))) {
      return Owner.TEST;
    }
    if (startsWithAny(name.replace('$', '.') + ".", excluded)) {
      return Owner.EXCLUDED;
    }
    if (included) {
      return Owner.USER;
    }
    if (packages.isEmpty() && isOutsideAJar(type)) {
      return Owner.USER;
    }

    return startsWithAny(name, BUILD_TOOLS) ? Owner.TOOL : Owner.LIBRARY;
  }

  private static boolean isOutsideAJar(Class<?> type) {
    return !TestCode.location(type).isEmpty() && !TestCode.location(type).endsWith(".jar");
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
