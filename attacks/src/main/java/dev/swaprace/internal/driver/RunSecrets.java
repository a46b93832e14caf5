package dev.swaprace.internal.driver;

import dev.swaprace.internal.model.call.Resolver;
import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.model.secret.Given;
import dev.swaprace.internal.model.secret.Mask;
import dev.swaprace.internal.model.secret.Secrets;
import dev.swaprace.internal.run.Run;
import dev.swaprace.internal.run.sandbox.Fixture;
import dev.swaprace.internal.run.sandbox.Workspace;
import dev.swaprace.internal.system.json.Records;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.linux.Stat;
import dev.swaprace.internal.system.text.Bytes;
import dev.swaprace.internal.targets.Targets;
import dev.swaprace.model.Kind;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Learn what a search gives its targets, by its options and by its scenario's own code. */
public final class RunSecrets {
  private final Given given = new Given();
  private final Set<String> inputFiles = new HashSet<>();

  /** The scenario, which tells of what it gives as it is played. */
  public final ScenarioDefinition watched;

  public RunSecrets(ScenarioDefinition definition) {
    learn(new Script.Started(definition.origin().arguments(), definition.options()));
    ScenarioDefinition.Player player = definition.player();
    watched =
        definition.playedBy(
            new ScenarioDefinition.Player() {
              @Override
              public void play(Run run, Targets targets, Script script) throws Throwable {
                try {
                  player.play(run, targets, script);
                } finally {
                  script.started().forEach(RunSecrets.this::learn);
                }
              }

              @Override
              public @Nullable Workspace workspace() {
                return player.workspace();
              }

              @Override
              public @Nullable KeptRuns keptRuns() {
                return player.keptRuns();
              }
            });
  }

  private synchronized void learn(Script.Started program) {
    given.options(program.options().toMap()).command(program.arguments());
    String file = program.options().path(Option.STDIN);
    if (file != null && inputFiles.add(file)) {
      inputIn(file).ifPresent(given::input);
    }
  }

  /** Read the input that the option {@code stdin} names, if it is a file. */
  static Optional<String> inputIn(String file) {
    Stat stat = Fs.stat(file);
    return stat.kind() == Kind.FILE && stat.size() <= Fixture.MAX_BYTES
        ? Optional.ofNullable(Fs.content(Resolver.realPath(file))).map(Bytes::decode)
        : Optional.empty();
  }

  public void learn(Baseline baseline) {
    given.fixture(baseline.clean().fixture().keySet().stream());
  }

  /** Give those that are known by now. */
  public synchronized Secrets known() {
    return new Secrets(given);
  }

  /** Put the values back into a stored schedule, as far as this run has them. */
  public Schedule fill(Schedule stored) {
    if (!Mask.isIn(stored.label())) {
      return stored;
    }
    Secrets secrets = known();
    Schedule whole =
        Records.replace(stored, String.class, text -> Mask.fill(text, secrets::valueOf));
    whole.requireInside();
    return whole;
  }
}
