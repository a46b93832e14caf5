package dev.swaprace.internal.engine;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.platform.commons.support.ReflectionSupport;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;

/** Follow the tests of every engine, for the checks inside them. The launcher finds this class. */
public final class TestTracker implements TestExecutionListener {
  private static final String OURS = "[engine:swaprace]";

  private @Nullable TestPlan plan;

  @Override
  public void testPlanExecutionStarted(TestPlan started) {
    plan = started;
    Replays.executing();
  }

  @Override
  public void executionStarted(TestIdentifier test) {
    TestPlan known = requireNonNull(plan);
    if (test.getUniqueId().endsWith(OURS)) {
      Replays.besideOtherTests(
          known.countTestIdentifiers(
                  other -> other.getSource().isPresent() && !other.getUniqueId().contains(OURS))
              > 0);
    }
    List<Class<?>> classes = new ArrayList<>();
    List<String> invocations = new ArrayList<>();
    MethodSource method = null;
    for (TestIdentifier at = test;
        at != null && !at.getUniqueIdObject().getLastSegment().getType().equals("engine");
        at = known.getParent(at).orElse(null)) {
      Object source = at.getSource().orElse(null);
      method = source instanceof MethodSource outermost ? outermost : method;
      if (source instanceof ClassSource type) {
        ReflectionSupport.tryToLoadClass(type.getClassName())
            .toOptional()
            .filter(loaded -> !classes.contains(loaded))
            .ifPresent(loaded -> classes.add(0, loaded));
      }
      String last = at.getUniqueIdObject().getLastSegment().getValue();
      if (last.matches("#\\d+")) {
        invocations.add(0, last.substring(1));
      }
    }
    if (test.getUniqueId().contains(OURS)) {
      return;
    }
    if (method == null && !classes.isEmpty()) {
      // For a check in a method such as @BeforeAll.
      RunningTest.started(
          test.getUniqueId(),
          classes.get(classes.size() - 1).getName(),
          classes.get(0).getName(),
          "");
    } else if (method != null) {
      Nesting nesting = new Nesting(classes);
      boolean nested =
          classes.size() > 1
              && nesting.type().isMemberClass()
              && !Modifier.isStatic(nesting.type().getModifiers());
      String name =
          (nested ? nesting.name() : method.getClassName()) + "#" + method.getMethodName();
      RunningTest.started(
          test.getUniqueId(),
          name,
          nested ? nesting.selector(method.getMethodName()) : name,
          String.join(".", invocations));
    }
  }

  @Override
  public void executionFinished(TestIdentifier test, TestExecutionResult result) {
    RunningTest.finished(test.getUniqueId());
    if (result.getStatus() == TestExecutionResult.Status.FAILED
        && (test.getParentId().isEmpty()
            || result.getThrowable().orElse(null) instanceof LinkageError)) {
      JunitVersions.broke();
    }
    if (test.getUniqueId().endsWith(OURS)) {
      Replays.besideOtherTests(false);
    }
  }
}
