package dev.swaprace.internal.driver;

import dev.swaprace.internal.model.note.Note;
import dev.swaprace.internal.model.options.ClassPath;
import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.report.Origin;
import dev.swaprace.internal.run.Ending;
import dev.swaprace.internal.run.Host;
import dev.swaprace.internal.run.RunResult;
import dev.swaprace.internal.run.sandbox.Lane;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.internal.targets.worker.UsersJdk;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Tell the user why a clean run failed, or what it did that is not attacked, with the remedy. */
final class CleanRunRemarks {
  private static final int OUTPUT_LINES = 20;

  private CleanRunRemarks() {}

  /** Pass on what a run has to say, and say whether there is now a reason to stop. */
  static boolean failed(
      RunResult run, Runner runner, ScenarioDefinition definition, Remarks remarks, String which) {
    run.gaps().forEach(remarks::reason);
    run.notes().forEach(remarks::note);
    if (run.gaps().isEmpty() && !run.ending().succeeded()) {
      remarks.reason(
          which
              + " "
              + run.ending().detail()
              + ", with no attack. "
              + remedy(run.ending(), run.host(), runner.stage.startsHere(), definition));
    }
    if (!run.ending().succeeded() && (run.gaps().isEmpty() || run.host() == Host.SERVER)) {
      noteOutput(run, remarks);
    }
    return remarks.hasReasons();
  }

  private static String remedy(
      Ending ending, Host host, boolean startedHere, ScenarioDefinition definition) {
    if (ending.status() == Ending.Status.TIMED_OUT) {
      return "Make it end sooner, or raise --timeout.";
    }
    if (ending.detail().contains("OutOfMemoryError")) {
      return "Give the worker a larger heap, as with --jvm-arg -Xmx2g.";
    }
    String missing =
        definition.options().has(Option.JAVA)
            ? UsersJdk.whyClassesMayLack(definition.options())
            : ClassPath.of(definition.options()).diagnosis();
    if (!missing.isEmpty() && ending.detail().matches(".*(NoClassDefFound|ClassNotFound).*")) {
      return missing;
    }
    if (host != Host.SERVER
        && definition.origin().arguments().stream()
            .anyMatch(argument -> argument.contains(Lane.PORT))) {
      return "{port} stands for a port only in a scenario with a server: add the key server.";
    }
    boolean fromFile = definition.origin().from() == Origin.From.FILE;
    String directory =
        fromFile ? Paths.parent(definition.origin().source()) : definition.options().here();
    for (String argument :
        definition.origin().arguments().stream()
            .skip(definition.options().has(Option.JAVA) ? 0 : 1)
            .toList()) {
      if (!startedHere
          && !argument.isEmpty()
          && !argument.startsWith("/")
          && Fs.stat(directory + "/" + argument).exists()) {
        return "Each run starts in a fresh directory: write "
            + (fromFile ? "{dir}/" : "{here}/")
            + argument
            + " if you mean your own "
            + argument
            + ".";
      }
    }
    return "Make it succeed on the fixture"
        + (ending.thrown() == null && ending.detail().startsWith("exited")
            ? ", or give its exit code with --expect-exit."
            : ".");
  }

  static void noteOutput(RunResult run, Remarks remarks) {
    List<String> lines = run.ending().output().strip().lines().toList();
    for (String line : lines.subList(Math.max(0, lines.size() - OUTPUT_LINES), lines.size())) {
      remarks.note("Output: " + Text.shortened(line, 300));
    }
  }

  static void noteElsewhere(RunResult clean, ScenarioDefinition definition, Remarks remarks) {
    Map<String, String> examples = new TreeMap<>();
    for (String path : clean.elsewhere()) {
      examples.putIfAbsent(path.startsWith("/") ? Paths.parent(path) : path.split("/")[0], path);
    }
    examples.keySet().stream()
        .filter(
            place ->
                examples.keySet().stream()
                    .noneMatch(other -> !other.equals(place) && Paths.within(place, other)))
        .limit(5)
        .forEach(
            place -> {
              boolean java = definition.options().has(Option.JAVA);
              String remedy =
                  switch (place) {
                    case "<tmp>" -> "leave out --no-tmp";
                    case "<home>" ->
                        "run again with "
                            + (java ? "--jvm-arg '-Duser.home={root}'" : "--env 'HOME={root}'");
                    case "<cwd>" -> "run again with --cwd '{root}'";
                    case "<root>" -> "give the target {root}/sub in the place of {root}";
                    default ->
                        "point the target at {root} in its place, with --reach sticky if it is"
                            + " shared";
                  };
              remarks.note(
                  Note.Topic.UNTESTED.note(
                      "The clean run also wrote to "
                          + (place.equals("<root>") ? "the root's parent" : place)
                          + ", which was not attacked. To test that, "
                          + remedy
                          + "."));
            });
  }
}
