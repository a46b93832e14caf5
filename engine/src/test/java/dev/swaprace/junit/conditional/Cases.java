package dev.swaprace.junit.conditional;

import dev.swaprace.Sandbox;
import dev.swaprace.junit.RaceTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.condition.DisabledIf;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Race tests that are skipped or inherited, for the engine's tests to run. */
public final class Cases {
  private Cases() {}

  private static void safe(Sandbox box) {
    box.race(() -> Files.createDirectory(box.root().resolve("a")));
  }

  public static class ByName implements ExecutionCondition {
    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
      return context.getDisplayName().equals("ownCondition")
          ? ConditionEvaluationResult.disabled("mine")
          : ConditionEvaluationResult.enabled("");
    }
  }

  @ExtendWith(ByName.class)
  public static class Conditional {
    boolean always() {
      return true;
    }

    @RaceTest
    @EnabledOnOs(OS.LINUX)
    void here(Sandbox box) {
      safe(box);
    }

    @RaceTest
    @EnabledOnOs(OS.WINDOWS)
    void elsewhere(Sandbox box) {
      safe(box);
    }

    @RaceTest
    @DisabledIf("always")
    void byMethod(Sandbox box) {
      safe(box);
    }

    @RaceTest
    void ownCondition(Sandbox box) {
      safe(box);
    }

    @RaceTest
    void assumedBefore(Sandbox box) {
      Assumptions.abort("not here");
    }

    @RaceTest
    void assumedInside(Sandbox box) {
      box.race(() -> Assumptions.abort("not here"));
    }

    @RaceTest
    void assumedAfterAnAttack(Sandbox box) {
      Assumptions.assumeTrue(
          box.race(() -> Files.createDirectory(box.root().resolve("a"))).succeeded());
    }

    @Nested
    @EnabledIfSystemProperty(named = "never.set", matches = ".*")
    public class Off {
      @RaceTest
      void inClassThatIsOff(Sandbox box) {
        safe(box);
      }
    }
  }

  public static class BrokenSetUp {
    @BeforeAll
    static void fail() {
      throw new IllegalStateException("no database");
    }

    @RaceTest
    void neverRuns(Sandbox box) {
      safe(box);
    }
  }

  public abstract static class Base {
    abstract void use(Path file) throws IOException;

    @Nested
    public class Inner {
      @RaceTest
      void inherited(Sandbox box) {
        Path file = box.file("f", "text");
        box.race(() -> use(file));
      }
    }
  }

  public static class Reads extends Base {
    @Override
    void use(Path file) throws IOException {
      Files.readString(file);
    }
  }

  public static class Deletes extends Base {
    @Override
    void use(Path file) throws IOException {
      Files.delete(file);
    }

    @Nested
    public class Again extends Deletes {}
  }
}
