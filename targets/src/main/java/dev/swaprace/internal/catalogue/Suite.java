package dev.swaprace.internal.catalogue;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import dev.swaprace.Outcome;
import dev.swaprace.Sandbox;
import dev.swaprace.Scenario;
import dev.swaprace.internal.run.harm.CheckFailed;
import dev.swaprace.model.Harm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/** Run every scenario of one system against each of its versions. */
final class Suite<T> {
  /** Play a scenario on one version. */
  interface Play<T> {
    void on(T version, Sandbox box) throws Throwable;
  }

  /**
   * Options for a scenario about the job itself: no version climbs through "..", so this move never
   * fits.
   */
  static final String NO_ATTACK = "moves=move-out";

  /** Options for a scenario about a warning, which the audit's warnings must not stand in for. */
  static final String[] WARNINGS = {"fail-on=warning", "allow=audit:**", "allow=audit:."};

  private static final String VULNERABLE = "vulnerable";

  private final String system;
  private final Map<String, T> versions = new LinkedHashMap<>();
  private final List<Scenario> scenarios = new ArrayList<>();
  private final Map<String, Integer> latest = new HashMap<>();

  Suite(String system) {
    this.system = system;
  }

  Suite<T> version(String name, T version) {
    versions.put(name, version);
    return this;
  }

  /** Add the user's own versions, which should be green. */
  Suite<T> pluggedIn(Class<T> type) {
    ServiceLoader.load(type)
        .forEach(version -> version(version.getClass().getSimpleName(), version));
    return this;
  }

  /** Add a scenario, with the harm that each red version should show. */
  void add(String name, Map<String, Harm> red, Play<T> play, String... options) {
    addExcept(Set.of(), name, red, play, options);
  }

  /** Add a scenario that makes no sense for some versions. */
  void addExcept(
      Set<String> left, String name, Map<String, Harm> red, Play<T> play, String... options) {
    versions.forEach(
        (label, version) -> {
          Scenario scenario =
              Scenario.of(system + ": " + name, box -> play.on(version, box)).on(label);
          for (String option : options) {
            scenario =
                scenario.with(
                    option.substring(0, option.indexOf('=')),
                    option.substring(option.indexOf('=') + 1));
          }
          Harm harm = red.get(label);
          if (!left.contains(label)) {
            latest.put(label, scenarios.size());
            scenarios.add(harm == null ? scenario : scenario.expectRed(harm));
          }
        });
  }

  /** Expect a further cause, with this harm, of the vulnerable version in the latest scenario. */
  void alsoVulnerableTo(Harm harm) {
    alsoRed(VULNERABLE, harm);
  }

  /** Do the same for any version. */
  void alsoRed(String version, Harm harm) {
    int at = requireNonNull(latest.get(version));
    scenarios.set(at, scenarios.get(at).expectRed(harm));
  }

  List<Scenario> scenarios() {
    return scenarios;
  }

  static Map<String, Harm> vulnerable(Harm harm) {
    return Map.of(VULNERABLE, harm);
  }

  static void require(boolean holds, String what) {
    if (!holds) {
      throw new CheckFailed(what, "It must hold that " + what);
    }
  }

  static boolean holds(Sandbox box, String file, String... contents) throws IOException {
    Path path = box.root().resolve(file);
    return Files.isRegularFile(path, NOFOLLOW_LINKS)
        && List.of(contents).contains(Files.readString(path));
  }

  static boolean onlyHolds(Sandbox box, String directory, String name) throws IOException {
    try (Stream<Path> all = Files.list(box.root().resolve(directory))) {
      return all.allMatch(path -> path.endsWith(name));
    }
  }

  /** Demand that the target fails whenever a move is made. */
  static void requireRefusal(Sandbox box, Outcome outcome) {
    AtomicBoolean clean = new AtomicBoolean();
    box.whenClean(() -> clean.set(true));
    require(clean.get() || !outcome.succeeded(), "the attack is refused");
  }
}
