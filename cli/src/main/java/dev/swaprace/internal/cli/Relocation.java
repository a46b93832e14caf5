package dev.swaprace.internal.cli;

import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.model.report.Excerpt;
import dev.swaprace.internal.model.report.Invocation;
import dev.swaprace.internal.model.report.Origin;
import dev.swaprace.internal.model.report.Report;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.project.Git;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.internal.system.text.UsageException;
import java.io.File;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Move a report's paths from the checkout that it was made in to the one that it is replayed in.
 *
 * @param from the top of the first; or where there was none, the directory of the run
 */
record Relocation(String from, String to) {
  private static final Set<Option> INPUTS = Set.of(Option.FIXTURE, Option.HOME, Option.STDIN);

  /**
   * Choose the caller's checkout if it is of the same project, and else the report's own.
   *
   * @throws UsageException if neither has the files that the scenario names
   */
  static Relocation of(Report report, ScenarioReport scenario, String caller) {
    String here = scenario.origin().here();
    Optional<Invocation.Checkout> checkout =
        report.madeBy().stream()
            .map(Invocation::checkout)
            .filter(Objects::nonNull)
            .filter(each -> Paths.within(here, each.directory()))
            .findFirst();
    String from = checkout.map(Invocation.Checkout::directory).orElse(here);
    Relocation none = new Relocation(from, from);
    Optional<File> top = Git.top(new File(caller));
    boolean gone = !new File(here).isDirectory();
    if (caller.equals(here) || (!gone && top.isPresent() && top.equals(Git.top(new File(here))))) {
      return none;
    }
    List<String> named = named(scenario, from);
    // The caller may stand at the top of a copy with no git, or where the run stood.
    List<Relocation> candidates =
        Stream.of(
                checkout.isPresent() ? top.map(File::getPath).orElse(caller) : caller,
                caller.endsWith("/" + Paths.below(here, from))
                    ? caller.substring(0, caller.length() - Paths.below(here, from).length() - 1)
                    : caller,
                top.map(File::getPath).orElse(caller))
            .map(to -> new Relocation(from, to))
            .toList();
    Optional<Relocation> whole =
        candidates.stream()
            .filter(
                candidate ->
                    candidate.missing(named).isEmpty()
                        && new File(candidate.path(here)).isDirectory())
            .findFirst();
    boolean sameProject =
        top.isPresent() && checkout.isPresent() && Git.has(top.get(), checkout.get().commit());
    if (whole.isPresent()
        && ((gone && projectSource(scenario).isEmpty())
            || sameProject
            || !named.isEmpty()
            || projectSource(scenario).stream()
                .anyMatch(file -> new File(whole.get().to, file).isFile()))) {
      return whole.get();
    }
    if (!gone && !sameProject) {
      return none;
    }
    throw new UsageException(
        "The report was made in "
            + here
            + ", and names "
            + Stream.concat(
                    candidates.get(0).missing(named).stream(),
                    projectSource(scenario).stream()
                        .map(file -> Paths.join(candidates.get(0).to, file)))
                .findFirst()
                .orElse(candidates.get(0).path(here))
            + ", which is not there. Replay it in a checkout of the same project"
            + checkout
                .map(Invocation.Checkout::commit)
                .filter(commit -> !commit.isEmpty())
                .map(commit -> ", such as one of commit " + commit)
                .orElse("")
            + ", after any step that builds that path.");
  }

  /** List the project's files without which a scenario cannot start. */
  private static List<String> named(ScenarioReport scenario, String from) {
    Origin origin = scenario.origin();
    Options options = Options.of(Map.of(), origin.here());
    List<String> paths = new ArrayList<>();
    if (origin.from() == Origin.From.FILE) {
      paths.add(origin.source());
    }
    INPUTS.forEach(
        option -> paths.addAll(scenario.options().getOrDefault(option.key(), List.of())));
    origin.arguments().stream()
        .filter(word -> word.startsWith("{here}/") || !word.contains("{"))
        // Others may name what the target is to create.
        .filter(
            word ->
                (word.contains("/") && word.equals(origin.arguments().get(0)))
                    || isSource(scenario, Paths.leaf(word)))
        .forEach(paths::add);
    return paths.stream()
        .map(options::absolute)
        .filter(path -> Paths.within(path, from))
        .distinct()
        .sorted()
        .toList();
  }

  private static boolean isSource(ScenarioReport scenario, String name) {
    return scenario.findings().stream()
        .flatMap(finding -> finding.site().frames().stream())
        .anyMatch(frame -> frame.file().equals(name));
  }

  private List<String> missing(List<String> named) {
    return named.stream().map(this::path).filter(path -> !new File(path).exists()).toList();
  }

  private static List<String> projectSource(ScenarioReport scenario) {
    return scenario.findings().stream()
        .flatMap(finding -> Stream.ofNullable(finding.example().source()).flatMap(List::stream))
        .map(Excerpt::file)
        .filter(file -> !file.startsWith("/"))
        .toList();
  }

  /** Rewrite each whole path in a text, which may be a list of them or an argument with one. */
  String path(String text) {
    return from.equals(to) || from.equals("/")
        ? text
        : text.replaceAll(
            "(?<![\\w.~-])" + Pattern.quote(from) + "(?=$|[/:,\\s'\"])",
            Matcher.quoteReplacement(to));
  }

  /** Give the scenario as it would have run here. What only the other machine had is dropped. */
  ScenarioReport apply(ScenarioReport scenario) {
    Origin origin = scenario.origin();
    Map<String, List<String>> options = new LinkedHashMap<>(scenario.options());
    options.replaceAll((key, values) -> values.stream().map(this::path).toList());
    Options here = Options.of(Map.of(), path(origin.here()));
    options.computeIfPresent(
        Option.SANDBOX_DIR.key(),
        (key, values) ->
            values.stream().allMatch(value -> new File(here.absolute(value)).isDirectory())
                ? values
                : null);
    return new ScenarioReport(
        scenario.name(),
        scenario.target(),
        scenario.verdict(),
        scenario.calls(),
        scenario.schedules(),
        scenario.notes(),
        scenario.reasons(),
        scenario.findings(),
        scenario.coverage(),
        new Origin(
            origin.from(),
            path(origin.source()),
            origin.line(),
            here.here(),
            origin.arguments().stream().map(this::path).toList(),
            origin.check()),
        options,
        scenario.topics());
  }
}
