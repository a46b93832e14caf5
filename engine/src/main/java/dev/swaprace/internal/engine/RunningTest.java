package dev.swaprace.internal.engine;

import dev.swaprace.internal.model.report.Origin;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Know which test a check is in. The stack cannot say: it names the class that declares a method
 * and not the one that runs it, and no invocation. The launcher makes its listener and the test
 * calls a static method, so they can meet only in static state.
 */
public final class RunningTest {
  private static final InheritableThreadLocal<@Nullable RunningTest> ON_THREAD =
      new InheritableThreadLocal<>();
  private static final Map<String, RunningTest> RUNNING = new ConcurrentHashMap<>();

  /**
   * Say which check this is.
   *
   * @param again whether the test has come to it before, as in a loop or a property
   */
  public record Place(Origin origin, boolean again) {}

  private final String name;
  private final String selector;
  private final String invocation;
  private final @Nullable RunningTest outer = ON_THREAD.get();
  private final Map<String, List<Object>> checks = new HashMap<>();
  private volatile boolean ended;

  private RunningTest(String name, String selector, String invocation) {
    this.name = name;
    this.selector = selector;
    this.invocation = invocation;
  }

  static void started(String id, String name, String selector, String invocation) {
    RunningTest test = new RunningTest(name, selector, invocation);
    RUNNING.put(id, test);
    ON_THREAD.set(test);
  }

  static void finished(String id) {
    RunningTest test = RUNNING.remove(id);
    if (test != null) {
      test.ended = true;
      ON_THREAD.set(test.outer);
    }
  }

  /**
   * Place a check in its test.
   *
   * @param stack the frames from the check's caller outwards
   * @param scenario its name, by default that of its caller
   * @param named whether the user gave that name
   * @param settings what tells two checks on one line apart
   */
  public static Place place(
      List<StackWalker.StackFrame> stack, String scenario, boolean named, Object settings) {
    RunningTest test = ON_THREAD.get();
    test = test != null && !test.ended ? test : fromStack(stack);
    String method = test.name.substring(test.name.indexOf('#') + 1);
    // Frames beyond the test's own belong to its framework, and differ from try to try.
    int depth =
        IntStream.range(0, stack.size())
            .filter(i -> methodOf(stack.get(i)).equals(method))
            .max()
            .orElse(0);
    Object check =
        List.of(
            stack.subList(0, depth + 1).stream()
                .map(
                    frame ->
                        frame.getClassName() + frame.getMethodName() + frame.getByteCodeIndex())
                .toList(),
            settings);
    List<String> label = new ArrayList<>();
    if (!named && !test.name.equals(scenario)) {
      label.add(test.name);
    }
    if (!test.invocation.isEmpty()) {
      label.add("invocation " + test.invocation);
    }
    boolean again;
    synchronized (test.checks) {
      List<Object> earlier = test.checks.computeIfAbsent(scenario, unused -> new ArrayList<>());
      again = earlier.contains(check);
      if (!again) {
        earlier.add(check);
      }
      if (earlier.indexOf(check) > 0) {
        label.add("check " + (earlier.indexOf(check) + 1));
      }
    }
    return new Place(
        Origin.of(Origin.From.JUNIT, test.selector, List.of())
            .with(new Origin.Check(String.join(", ", label), false)),
        again);
  }

  /** Say whether two checks are in one invocation of one test. */
  static boolean together(Origin first, Origin second) {
    String place = "(, )?check \\d+$";
    return first.source().equals(second.source())
        && first
            .checkLabel()
            .replaceFirst(place, "")
            .equals(second.checkLabel().replaceFirst(place, ""));
  }

  /** Name a frame's method; for a lambda, the one that it is written in. */
  public static String methodOf(StackWalker.StackFrame frame) {
    return frame.getMethodName().replaceFirst("^lambda\\$(.*)\\$\\d+$", "$1");
  }

  /** With no launcher to ask, take the outermost method that is marked as a test. */
  private static RunningTest fromStack(List<StackWalker.StackFrame> stack) {
    StackWalker.StackFrame frame =
        stack.stream()
            .filter(RunningTest::isTest)
            .reduce((inner, outer) -> outer)
            .orElse(stack.get(0));
    String name = frame.getClassName() + "#" + methodOf(frame);
    boolean inherited = Modifier.isAbstract(frame.getDeclaringClass().getModifiers());
    return new RunningTest(name, inherited ? "*#" + methodOf(frame) : name, "");
  }

  private static boolean isTest(StackWalker.StackFrame frame) {
    try {
      return Stream.of(frame.getDeclaringClass().getDeclaredMethods())
          .filter(method -> method.getName().equals(methodOf(frame)))
          .flatMap(method -> Stream.of(method.getAnnotations()))
          .anyMatch(annotation -> annotation.annotationType().getSimpleName().endsWith("Test"));
    } catch (LinkageError incompleteLibrary) {
      return false;
    }
  }
}
