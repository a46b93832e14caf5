package dev.swaprace.internal.driver;

import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.call.Flag;
import dev.swaprace.internal.model.call.Lookup;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.model.report.Origin;
import dev.swaprace.internal.run.Ending;
import dev.swaprace.internal.run.RunResult;
import dev.swaprace.internal.run.sandbox.Layout;
import dev.swaprace.internal.run.sandbox.Territories;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.internal.targets.runner.TestSources;
import dev.swaprace.model.Role;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Notice a target that was pointed at the wrong place, and so could not be attacked. */
final class MisaimedTarget {
  private MisaimedTarget() {}

  static void check(RunResult clean, ScenarioDefinition definition, Remarks remarks) {
    EntryName tmp = Territories.TMP_TOP;
    List<EntryName> names =
        clean.trace().stream().flatMap(call -> call.lookups().stream()).map(Lookup::name).toList();
    Ending ending = clean.ending();
    searchOfTmp(clean)
        .ifPresent(
            listing ->
                remarks.reason(
                    "The target lists its temp directory ("
                        + listing.verb()
                        + " at "
                        + listing.site().label()
                        + "), where another user can put any name for it to find, and Swaprace"
                        + " cannot tell which names it looks for. Race that code with the root as"
                        + " its temp directory and such a name in the fixture, and add --no-tmp"
                        + " here."));
    String escape =
        definition.options().expectedExit() == Options.ANY_EXIT
            ? escapeOfInput(clean, definition)
            : null;
    if (escape != null) {
      remarks.reason(
          "The target did not refuse its input: "
              + escape
              + ". Aim the input so that it ends at {outside}/secret, or at a new name"
              + " in {outside}.");
      return;
    }
    if (definition.options().expectedExit() == Options.ANY_EXIT && ending.exitCode() != 0) {
      remarks.note(
          "The clean run "
              + ending.detail()
              + ", which counts as a refusal of its input."
              + complaint(ending.output())
                  .map(line -> " It said: " + Text.shortened(line, 300))
                  .orElse(""));
    }
    boolean hostile =
        definition.origin().arguments().stream().anyMatch(argument -> argument.startsWith("../"))
            || mentions(definition, "{outside}");
    // Without hostile input, a name beside the root is more likely a path that lacks its slash.
    if (clean.harms().stream().anyMatch(done -> done.kind().hitsDecoy())
        || names.stream()
            .anyMatch(
                name ->
                    EntryName.OUTSIDE.holds(name)
                        || (hostile && name.isBesideRoot())
                        || (!tmp.holds(name) && (name.isTop() || name.isInside())))) {
      return;
    }
    boolean rootIsMeant =
        mentions(definition, "{root}")
            || clean.fixture().keySet().stream()
                .anyMatch(name -> name.isInside() && name.top().isRoot());

    if (definition.isExistingTest()) {
      // Nobody aimed it. Whether each of its sites was in reach is reported with that site.
      return;
    }
    if (definition.options().expectedExit() == Options.ANY_EXIT && hostile) {
      remarks.note(
          "The target touched neither the root nor {outside}. That shows only that it refuses this"
              + " input.");
    } else if (runsTests(clean, definition)) {
      remarks.reason(
          "The command runs tests, which work in directories of their own and never touched the"
              + " root. Race them with: swaprace test -- COMMAND");
    } else if (!rootIsMeant
        && names.stream().anyMatch(name -> tmp.holds(name) && name.isInside())) {
      remarks.note("The target never touched the root, so only its temp directory was attacked.");
    } else if (mentions(definition, "{root}")) {
      remarks.reason(
          "The target was given {root} and never touched the root, so there was nothing to attack."
              + " Check that it takes a directory in that place, and give it the files that it"
              + " needs to start work, as with --fixture DIR.");
    } else {
      remarks.reason(
          "The target never touched the root, so there was nothing to attack. Point it at "
              + (definition.origin().from() == Origin.From.JUNIT
                  ? "the sandbox's root()."
                  : "{root}."));
    }
  }

  private static boolean runsTests(RunResult clean, ScenarioDefinition definition) {
    TestSources tests = new TestSources(definition.options().here());
    return clean.trace().stream()
        .flatMap(call -> call.site().frames().stream())
        .anyMatch(tests::isUnderRunner);
  }

  /** Find a listing of the temp directory, unless it is a step on the way up to "/". */
  private static Optional<Call> searchOfTmp(RunResult clean) {
    EntryName tmp = Territories.TMP_TOP;
    if (!clean.seen().read().contains(tmp)) {
      return Optional.empty();
    }
    Set<String> climbing =
        clean.trace().stream()
            .filter(
                call ->
                    call.steps().stream()
                        .anyMatch(step -> step.role() == Role.CLIMBED && step.entry().equals(tmp)))
            .map(call -> call.site().key())
            .collect(toSet());
    return clean.trace().stream()
        .filter(
            call ->
                call.request().opens()
                    && !call.request().destructive()
                    && call.subject().name().equals(tmp)
                    && !climbing.contains(call.site().key()))
        .findFirst();
  }

  private static boolean mentions(ScenarioDefinition definition, String placeholder) {
    return Stream.concat(
            definition.origin().arguments().stream(),
            definition.options().toMap().values().stream().flatMap(List::stream))
        .anyMatch(text -> text.contains(placeholder));
  }

  /**
   * Pick the line that most likely says why: the last that speaks of an error, or else the last.
   */
  private static Optional<String> complaint(String output) {
    List<String> lines = output.strip().lines().toList();
    return Stream.concat(
            lines.stream(),
            lines.stream().filter(line -> line.matches("(?i)\\S*(error|exception).*")))
        .reduce((earlier, later) -> later);
  }

  /** Say how a run went where no decoy can show harm, if it did. */
  private static @Nullable String escapeOfInput(RunResult clean, ScenarioDefinition definition) {
    if (clean.harms().stream().anyMatch(done -> done.kind().hitsDecoy())) {
      return null;
    }
    Layout layout = clean.territories().layout();
    Set<String> walksUp = sitesThatWalkUp(clean);
    for (Call call : clean.trace()) {
      if (call.request().flags().contains(Flag.CONFINED)) {
        // The kernel has refused on the target's behalf.
        continue;
      }
      Lookup last = call.lookups().get(call.lookups().size() - 1);
      if (!call.request().checks() && last.outside() && call.failed()) {
        return "its " + call.verb() + " of " + call.names() + " only failed";
      }
      boolean reads = call.request().opens() && !walksUp.contains(call.site().key());
      if ((call.request().destructive() || reads)
          && climbs(last)
          && !last.outside()
          && !Paths.within(last.reached(), layout.parent())) {
        return "its " + call.verb() + " climbed out of the root";
      }
      if (reads
          && call.failed()
          && last.name().isBesideRoot()
          && (climbs(last) || mentions(definition, last.name().text()))) {
        return "its " + call.verb() + " of " + call.names() + " only failed";
      }
    }
    return null;
  }

  /** Find the code that tries one name at each level above the root, as for a file of settings. */
  private static Set<String> sitesThatWalkUp(RunResult clean) {
    Layout layout = clean.territories().layout();
    Set<String> atParent = sitesAt(layout.parent(), clean);
    atParent.retainAll(sitesAt(layout.base(), clean));
    return atParent;
  }

  private static Set<String> sitesAt(String directory, RunResult clean) {
    return clean.trace().stream()
        .filter(
            call -> {
              Lookup lookup = call.subject();
              return climbs(lookup)
                  && (lookup.reached().equals(directory)
                      || Paths.parent(lookup.reached()).equals(directory));
            })
        .map(call -> call.site().key())
        .collect(toCollection(HashSet::new));
  }

  private static boolean climbs(Lookup lookup) {
    return lookup.steps().stream()
        .anyMatch(
            step ->
                step.role() == Role.CLIMBED
                    && !step.entry().isInside()
                    && step.entry().top().isRoot());
  }
}
