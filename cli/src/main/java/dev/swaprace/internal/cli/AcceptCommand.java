package dev.swaprace.internal.cli;

import static java.util.stream.Collectors.joining;

import dev.swaprace.internal.merge.Acceptable;
import dev.swaprace.internal.merge.Accepted;
import dev.swaprace.internal.merge.AcceptedLine;
import dev.swaprace.internal.model.call.Resolver;
import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.model.report.Invocation;
import dev.swaprace.internal.model.report.Report;
import dev.swaprace.internal.stored.StoredReports;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.internal.system.text.UsageException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Model.CommandSpec;

/** Accept causes of the last report, and lines that it could not race. */
final class AcceptCommand implements Callable<Integer> {
  private static final String SYNOPSIS = "swaprace accept (CAUSE... | --all) --reason TEXT";

  final CommandSpec spec;
  private final Terminal terminal;

  AcceptCommand(Terminal terminal) {
    this.terminal = terminal;
    spec =
        Syntax.of(
            this,
            "Accept causes of the last report, so that only new ones fail.",
            Set.of(Option.OUT, Option.ACCEPTED)::contains,
            Map.of(
                Option.OUT,
                "Where the last report is. Default: swaprace-report.",
                Option.ACCEPTED,
                "The file to add to. Default: the one that the run used, or else "
                    + Options.USUAL_ACCEPTED
                    + "."),
            SYNOPSIS);
    spec.addOption(Syntax.repeatable("--reason", "TEXT", "Why it is acceptable."));
    spec.addOption(Syntax.flag("--all", "Accept each cause that fails, and each unraced line."));
    Syntax.words(
        spec,
        "0..*",
        "CAUSE",
        "A cause's number or id, or the FILE:LINE of a line that was not raced.");
  }

  @Override
  public Integer call() {
    Map<String, List<String>> given = Syntax.given(spec);
    String reason = String.join(" ", Objects.requireNonNullElse(given.remove("reason"), List.of()));
    boolean all = Syntax.take(given, "all");
    List<String> names = Syntax.words(spec);
    if (all != names.isEmpty()) {
      throw new UsageException("Name the causes to accept, or give --all: " + SYNOPSIS);
    }
    if (reason.matches("[#\\s\\u00A0]*|WHY")) {
      throw new UsageException(
          "There is no reason. Say why this is acceptable, as in: --reason 'Only root can write"
              + " to that directory.'");
    }
    String here = Options.none().here();
    Map<String, List<String>> settings = new LinkedHashMap<>(TestSettings.stored(here).options());
    settings.keySet().retainAll(List.of(Option.OUT.key(), Option.ACCEPTED.key()));
    settings.putAll(given);
    Options options = Options.of(settings, here);
    Path out = options.out();
    Path json = out.resolve("report.json");
    if (!Files.exists(json)) {
      throw new UsageException(
          "There is no report in "
              + OutputDirectory.shown(out)
              + ". Run swaprace test first, or name its directory with --out.");
    }
    Report report = StoredReports.load(json);
    Path file = fileOf(options, report);
    // What an earlier call has accepted since the run is not added again.
    Acceptable open =
        new Acceptable(report, Files.exists(file) ? Accepted.read(file) : Accepted.NONE, reason);
    List<AcceptedLine> lines =
        all
            ? open.all()
            : names.stream().flatMap(name -> open.named(name).stream()).distinct().toList();
    String shown = Text.printable(OutputDirectory.shown(file).toString());
    if (lines.isEmpty()) {
      terminal.out.println("There is nothing new to accept, so " + shown + " is unchanged.");
    } else {
      AcceptedFile.append(file, lines);
      lines.forEach(line -> terminal.out.println(line.text()));
      terminal.out.println(
          "Added " + Text.count(lines.size(), "line") + " to " + shown + ". Commit that file.");
    }
    if (!lines.isEmpty() && !hasLookedPastCauses(report)) {
      terminal.out.println("The next run searches on past what is accepted, so it may find more.");
    }
    if (all) {
      open.whyLinesStay().ifPresent(why -> terminal.out.println(Text.printable(why)));
    }
    report.madeBy().stream()
        .limit(1)
        .forEach(made -> terminal.out.println(Text.printable("Next: " + rerun(made, given))));
    return Exit.GREEN;
  }

  private static boolean hasLookedPastCauses(Report report) {
    return report.scenarios().stream()
            .allMatch(each -> each.options().containsKey(Option.ACCEPTED.key()))
        || report.madeBy().stream()
            .flatMap(made -> made.command().stream())
            .anyMatch(word -> word.startsWith("--against"));
  }

  private static String rerun(Invocation made, Map<String, List<String>> given) {
    List<String> words = new ArrayList<>(made.command());
    if (given.containsKey(Option.ACCEPTED.key())
        && words.size() > 1
        && words.get(0).equals("swaprace")
        && words.stream().noneMatch(word -> word.startsWith("--accepted"))) {
      words.addAll(2, List.of("--accepted", given.get(Option.ACCEPTED.key()).get(0)));
    }
    return words.stream().map(Text::shell).collect(joining(" "));
  }

  /** A report from elsewhere must not choose a file outside this project. */
  private static Path fileOf(Options options, Report report) {
    return Path.of(
        Optional.ofNullable(options.path(Option.ACCEPTED))
            .or(
                () ->
                    report.scenarios().stream()
                        .flatMap(
                            each -> each.options().getOrDefault("accepted", List.of()).stream())
                        .findFirst()
                        .map(options::absolute)
                        .map(path -> within(path, options.here())))
            .orElse(options.absolute(Options.USUAL_ACCEPTED)));
  }

  private static String within(String path, String project) {
    if (!Paths.within(Resolver.realPath(path), Resolver.realPath(project))) {
      throw new UsageException(
          "The run read its accepted causes from "
              + path
              + ", which is outside this directory. To add to that file, name it with --accepted.");
    }
    return path;
  }
}
