package dev.swaprace.internal.cli;

import dev.swaprace.internal.audit.AuditDefinition;
import dev.swaprace.internal.audit.Auditor;
import dev.swaprace.internal.audit.CommandCalls;
import dev.swaprace.internal.audit.Observations;
import dev.swaprace.internal.intercept.process.Input;
import dev.swaprace.internal.intercept.process.Launch;
import dev.swaprace.internal.intercept.process.ProcessInterceptor;
import dev.swaprace.internal.intercept.process.Sessions;
import dev.swaprace.internal.intercept.stack.Binaries;
import dev.swaprace.internal.intercept.stack.Stacks;
import dev.swaprace.internal.journal.Journals;
import dev.swaprace.internal.journal.ProcessId;
import dev.swaprace.internal.merge.Accepted;
import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.model.report.Origin;
import dev.swaprace.internal.model.report.Report;
import dev.swaprace.internal.project.Provenance;
import dev.swaprace.internal.run.Interruption;
import dev.swaprace.internal.system.linux.Arch;
import dev.swaprace.internal.system.text.FileErrors;
import dev.swaprace.internal.system.text.Glob;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.internal.system.text.UsageException;
import dev.swaprace.internal.targets.command.Languages;
import dev.swaprace.internal.targets.runner.Adapters;
import dev.swaprace.internal.targets.runner.TestSources;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Run a command as it is, and apply the audit rules to its calls. */
final class AuditCommand implements Callable<Integer> {

  final CommandSpec spec;
  private final Terminal terminal;

  /** Ends the command, once it runs. */
  private volatile Runnable stop = () -> {};

  AuditCommand(Terminal terminal) {
    this.terminal = terminal;
    spec =
        Syntax.of(
            this,
            "List the calls of a command that could be redirected. It runs for real, with no"
                + " sandbox.",
            Set.of(Option.OUT, Option.FAIL_ON, Option.ACCEPTED, Option.VERBOSE, Option.NO_STACKS)
                ::contains,
            "swaprace audit [options] -- COMMAND ARG...");
    spec.addOption(
        Syntax.repeatable("--watch", "DIR", "Judge only the calls under this directory."));
    spec.addOption(
        OptionSpec.builder("--jvm")
            .type(boolean.class)
            .description("Put the agent into every JVM under the command, for source lines.")
            .build());
    spec.addOption(
        Syntax.repeatable(
            "--include",
            "PACKAGE",
            "With --jvm, a package of yours. Default: classes that are not in a jar."));
    spec.addOption(
        Syntax.repeatable(
            "--exclude",
            "WHAT",
            "Leave out the calls of source files, by a glob; with --jvm, of a package or class."));
    Syntax.words(spec, "0..*", "ARG", "The command and its arguments.");
    spec.parser().stopAtPositional(true);
  }

  private <T> T given(String name, T otherwise) {
    return spec.commandLine().getParseResult().matchedOptionValue(name, otherwise);
  }

  private Options options() {
    Options options = Options.none();
    for (Option option : List.of(Option.OUT, Option.FAIL_ON, Option.ACCEPTED)) {
      for (String value : given("--" + option.key(), List.<String>of())) {
        options = options.with(option, value);
      }
    }
    for (Option option : List.of(Option.VERBOSE, Option.NO_STACKS)) {
      options = given("--" + option.key(), false) ? options.with(option, "true") : options;
    }
    return options;
  }

  @Override
  public Integer call() throws InterruptedException {
    Options options = options();
    List<String> words = Syntax.words(spec);
    List<String> include = given("--include", List.of());
    List<String> watch =
        given("--watch", List.<String>of()).stream().map(options::absolute).toList();
    List<String> exclude = given("--exclude", List.of());
    List<Glob> excluded = exclude.stream().map(Glob::new).toList();
    boolean jvm = given("--jvm", false);
    if (words.isEmpty()) {
      throw new UsageException(
          "There is nothing to audit. Put a command after --, as in: swaprace audit --jvm -- mvn"
              + " test");
    }
    if (!jvm && !include.isEmpty()) {
      throw new UsageException(
          "The option --include names Java packages. Add --jvm, or use --watch.");
    }
    Arch.requireSupported();
    Accepted accepted = ReportCommand.accepted(options);
    Map<String, String> environment = Launch.inheritedEnvironment();
    Launch launch =
        new Launch(
            Launch.find(words.get(0), environment, options.here()),
            words,
            environment,
            options.here(),
            true);

    Map<String, List<String>> shown = new LinkedHashMap<>(options.toMap());
    shown.put("watch", watch);
    shown.put("include", include);
    shown.put("exclude", exclude);
    shown.values().removeIf(List::isEmpty);
    AuditDefinition subject =
        jvm
            ? AuditDefinition.ofJvms(words, options.failOn(), shown)
            : new AuditDefinition(
                "audit " + Paths.leaf(words.get(0)),
                Languages.of(launch.program()),
                Origin.of(Origin.From.AUDIT, "", words),
                options.failOn(),
                shown);
    Provenance provenance = Provenance.of(terminal.command);
    try (OutputDirectory out = new OutputDirectory(options, terminal);
        Interruption interruption = new Interruption(() -> stop.run())) {
      if (jvm) {
        Journals.requireOwn(out.path());
      }
      out.clear();
      Observations seen =
          jvm
              ? withAgent(launch, out.path(), watch, include, exclude)
              : intercepted(launch, watch, excluded, options);
      Report report =
          out.noting(
              accepted.apply(
                  subject.report(
                      interruption.happened() ? seen.withReason(Interruption.REASON) : seen)));
      Path json = out.write(provenance.sign(report));
      terminal.stopIfInterrupted(interruption, report, json);
      return ReportCommand.publish(report, json, options, terminal);
    }
  }

  private Observations intercepted(
      Launch launch, List<String> watch, List<Glob> excluded, Options options) {
    Auditor auditor = new Auditor(watch);
    try (NodeScript script = new NodeScript();
        Binaries binaries = new Binaries();
        Input none = Input.none();
        Sessions sessions = new Sessions()) {
      ProcessInterceptor.selfTest(sessions);
      stop = sessions::close;

      ProcessInterceptor.Exit exit =
          ProcessInterceptor.run(
              options.readsStacks() ? script.addTo(launch) : launch,
              none,
              new CommandCalls(
                  auditor,
                  excluded,
                  options.here(),
                  frame -> TestSources.isNamedAsTest(frame.file()),
                  Adapters::runsTests,
                  new BuildCalls(launch)),
              new Stacks(binaries, options.readsStacks(), ""),
              Duration.ofDays(365),
              sessions);
      if (!exit.output().isEmpty()) {
        auditor.gap(exit.output() + ".");
      }
      return ended(auditor.observations(), exit.code());
    }
  }

  private Observations withAgent(
      Launch launch, Path out, List<String> watch, List<String> include, List<String> exclude)
      throws InterruptedException {
    StringJoiner flag = new StringJoiner(",", AgentFlag.start(), "");
    flag.add("reports=false")
        .add("run=" + ProcessId.current().label())
        .add("out=" + escaped(out.toAbsolutePath().toString()));
    watch.forEach(directory -> flag.add("watch=" + escaped(directory)));
    include.forEach(name -> flag.add("include=" + escaped(name)));
    exclude.forEach(name -> flag.add("exclude=" + escaped(name)));

    try {
      try (Journals journals = new Journals(out)) {
        journals.clear();
      }
      Process process = AgentFlag.run(AgentFlag.addTo(launch, List.of(flag.toString())));
      stop = process::destroy;
      int code = process.waitFor();
      try (Journals journals = new Journals(out)) {
        Journals.Sum sum = journals.sum();
        return ended(
            sum.jvms() > 0
                ? sum.seen()
                : sum.seen()
                    .withReason(
                        "No JVM took the agent. Leave out --jvm, or let "
                            + AgentFlag.TOOL_OPTIONS
                            + " through."),
            code);
      }
    } catch (IOException e) {
      return Observations.NONE.withReason(
          "The audit could not be run: "
              + FileErrors.describe(e)
              + ". Check the command and --out.");
    }
  }

  private static String escaped(String value) {
    return value.replace("%", "%25").replace(",", "%2C");
  }

  private static Observations ended(Observations seen, int code) {
    return code == 0
        ? seen
        : seen.withReason(
            "The command exited with "
                + code
                + ", so it may not have done all its work. Make it succeed.");
  }
}
