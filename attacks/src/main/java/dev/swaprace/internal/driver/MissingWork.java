package dev.swaprace.internal.driver;

import static java.util.stream.Collectors.joining;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.call.Flag;
import dev.swaprace.internal.model.call.Step;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.run.RunResult;
import dev.swaprace.internal.run.sandbox.Territories;
import dev.swaprace.internal.system.text.Words;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Operation;
import dev.swaprace.model.Role;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Notice a clean run that found nothing to work on, as when the fixture is forgotten or a name is
 * mistyped. Its code for what it was looking for never ran, so green would say nothing of that.
 */
public final class MissingWork {
  private MissingWork() {}

  public static void check(RunResult clean, Options options, Remarks remarks) {
    EntryName tmp = Territories.TMP_TOP;
    // A temp file says nothing of whether the target found its work. One that refuses its input has
    // none.
    if (clean.seen().changed().stream().anyMatch(top -> !top.equals(tmp))
        || (options.expectedExit() == Options.ANY_EXIT && clean.ending().exitCode() != 0)) {
      return;
    }
    Set<String> missing = new LinkedHashSet<>();
    boolean foundAny = false;
    boolean foundFile = false;
    boolean listedRoot = false;
    for (Call call : clean.trace()) {
      if (call.request().flags().contains(Flag.TMPFILE) && !tmp.holds(call.subject().name())) {
        return;
      }
      listedRoot |= call.operation() == Operation.OPEN && call.subject().name().isRoot();
      for (Step step : call.steps()) {
        if ((step.role() != Role.LEAF && step.role() != Role.PARENT) || tmp.holds(step.entry())) {
          continue;
        }
        if (step.kind() == Kind.MISSING) {
          missing.add(step.entry().label());
        } else if (step.role() == Role.LEAF) {
          foundAny = true;
          foundFile |= step.kind() != Kind.DIRECTORY;
        }
      }
    }
    List<String> present =
        clean.fixture().keySet().stream()
            .filter(entry -> entry.isInside() && !tmp.holds(entry))
            .map(EntryName::label)
            .sorted()
            .toList();
    if (missing.isEmpty()) {
      if (listedRoot && present.isEmpty()) {
        remarks.reason(
            "The target only opened the root, which is empty, so it had nothing to work on. "
                + advice("", present));
      }
      return;
    }
    String first = missing.iterator().next();
    String names =
        missing.stream().limit(3).collect(joining(", ")) + (missing.size() > 3 ? ", ..." : "");
    if (!foundAny) {
      remarks.reason(
          "Every name that the target looked up in the root was missing ("
              + names
              + "), and it changed nothing, so the code for those names never ran. "
              + advice(first, present));
    } else if (!foundFile) {
      remarks.note(
          "The target found only directories and changed nothing. It missed "
              + names
              + ". "
              + advice(first, present));
    }
  }

  private static String advice(String wanted, List<String> present) {
    return present.isEmpty()
        ? "The root is empty: give it a fixture that holds what the target looks for, as with"
            + " --fixture DIR."
        : "The nearest name in the fixture is \""
            + Words.nearest(wanted, present)
            + "\". Correct the name, or add it to the fixture.";
  }
}
