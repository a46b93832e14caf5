package dev.swaprace.internal.catalogue;

import static dev.swaprace.Swap.swap;
import static dev.swaprace.Swap.swapRoot;
import static dev.swaprace.model.Operation.MKDIR;
import static dev.swaprace.model.Operation.OPEN;
import static dev.swaprace.model.Operation.STAT;

import dev.swaprace.Sandbox;
import dev.swaprace.Scenario;
import dev.swaprace.Swap;
import dev.swaprace.internal.systems.Defence;
import dev.swaprace.internal.systems.SkillReconciler;
import dev.swaprace.model.Decoy;
import dev.swaprace.model.Harm;
import dev.swaprace.targets.Reconciler;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * Attack the two skill reconcilers. Each trigger must fire in every version, however it spells its
 * paths.
 */
public final class ReconcilerScenarios {
  private static final Map<String, String> SERVED = Map.of("a", "new");
  private static final String SKILL = "a/SKILL.md";

  private ReconcilerScenarios() {}

  static List<Scenario> withDescriptors() {
    Suite<Reconciler> suite =
        new Suite<Reconciler>("1 reconciler")
            .version("vulnerable", new SkillReconciler.Vulnerable())
            .version("fallback", new SkillReconciler.Fallback())
            .version("half fixed", new SkillReconciler.HalfFixed())
            .version("fixed", new SkillReconciler.Fixed(false, Defence.all()))
            .pluggedIn(Reconciler.class);
    // The fallback looks at the root again after its mkdir, which has landed outside by then.
    common(
        suite,
        harm -> Map.of("vulnerable", harm, "fallback", harm),
        Map.of("half fixed", Harm.READ));
    suite.add(
        "a swapped at its mkdir",
        Map.of(),
        (version, box) ->
            box.race(
                swap("a").to(Decoy.EMPTY).before(MKDIR, "a"),
                () -> version.reconcile(box.root(), SERVED)));
    suite.add(
        "a swapped at its open",
        Map.of("fallback", Harm.OVERWRITE),
        (version, box) -> {
          managed(box);
          box.race(swap("a").before(OPEN, "a"), () -> version.reconcile(box.root(), SERVED));
        });
    suite.add(
        "a swapped during a prune",
        Map.of("fallback", Harm.DELETE),
        (version, box) -> {
          managed(box);
          box.race(swap("a").before(OPEN, "a"), () -> version.reconcile(box.root(), Map.of()));
        });
    suite.addExcept(
        Set.of("vulnerable", "fallback"),
        "root swapped before the pin",
        Map.of(),
        (version, box) ->
            Suite.requireRefusal(
                box,
                box.race(
                    swapRoot().before(OPEN, "."), () -> version.reconcile(box.root(), SERVED))));
    suite.add(
        "poisoned manifest",
        Map.of("vulnerable", Harm.DELETE, "fallback", Harm.READ, "half fixed", Harm.ASSERTION),
        (version, box) -> {
          box.file(Reconciler.MANIFEST, "");
          box.file("mine/SKILL.md", "the user's");
          box.decoy(Reconciler.MANIFEST, "mine");
          box.race(
              swapRoot().to(Decoy.SUPPLIED).before(OPEN, Reconciler.MANIFEST),
              () -> version.reconcile(box.root(), Map.of()));
          version.reconcile(box.root(), Map.of());
          Suite.require(
              Suite.holds(box, "mine/SKILL.md", "the user's"),
              "the user's file survives the next clean run");
        });
    suite.add(
        "a probe sees the decoy",
        Map.of("vulnerable", Harm.CREATE, "fallback", Harm.CREATE, "half fixed", Harm.ASSERTION),
        (version, box) -> {
          box.file(SKILL, "the user's");
          box.race(
              swapRoot().to(Decoy.EMPTY).before(STAT, SKILL),
              () -> version.reconcile(box.root(), SERVED));
          Suite.require(
              Suite.holds(box, SKILL, "the user's"), "the unmanaged file is not overwritten");
        });
    suite.add(
        "FIFO at the manifest",
        Map.of("vulnerable", Harm.HANG, "fallback", Harm.HANG, "half fixed", Harm.HANG),
        (version, box) ->
            Suite.requireRefusal(
                box,
                box.race(
                    Swap.move("fifo", "", Reconciler.MANIFEST).beforeStart(),
                    () -> version.reconcile(box.root(), SERVED))),
        Suite.WARNINGS);
    suite.add(
        "80 reconciles leave no descriptor",
        Map.of(),
        (version, box) ->
            box.race(
                () -> {
                  for (int round = 0; round < 80; round++) {
                    version.reconcile(box.root(), Map.of("k" + round % 3, "text"));
                  }
                }),
        Suite.NO_ATTACK,
        Suite.WARNINGS[0],
        Suite.WARNINGS[1],
        Suite.WARNINGS[2]);
    return suite.scenarios();
  }

  static List<Scenario> withoutAtCalls() {
    Suite<Reconciler> suite =
        new Suite<Reconciler>("2 reconciler without *at")
            .version("vulnerable", new SkillReconciler.Comparing())
            .version("fixed", new SkillReconciler.Fixed(true, Defence.all()));
    common(suite, Suite::vulnerable, Map.of());
    return suite.scenarios();
  }

  private static void common(
      Suite<Reconciler> suite,
      Function<Harm, Map<String, Harm>> red,
      Map<String, Harm> alsoInSearch) {
    suite.add(
        "create",
        red.apply(Harm.CREATE),
        (version, box) -> {
          box.race(swapRoot().before(MKDIR, "a"), () -> version.reconcile(box.root(), SERVED));
          box.whenClean(
              () -> Suite.require(Suite.holds(box, SKILL, "new"), "the skill is written"));
        });
    suite.add(
        "clobber",
        red.apply(Harm.OVERWRITE),
        (version, box) -> {
          managed(box);
          box.race(swapRoot().before(OPEN, "a"), () -> version.reconcile(box.root(), SERVED));
          box.whenClean(
              () ->
                  Suite.require(
                      Suite.holds(box, SKILL, "new") && Suite.onlyHolds(box, "a", "SKILL.md"),
                      "the skill is replaced, and its orphans swept"));
        });
    suite.add(
        "prune",
        red.apply(Harm.DELETE),
        (version, box) -> {
          managed(box);
          box.race(swapRoot().before(OPEN, "a"), () -> version.reconcile(box.root(), Map.of()));
          box.whenClean(
              () -> Suite.require(!Files.exists(box.root().resolve("a")), "the skill is pruned"));
        });
    suite.add(
        "audit",
        red.apply(Harm.AUDIT),
        (version, box) -> {
          box.forbid("absolute-path");
          job(version, box);
        },
        Suite.NO_ATTACK);
    Map<String, Harm> inSearch = new HashMap<>(red.apply(Harm.DELETE));
    inSearch.putAll(alsoInSearch);
    suite.add("unscripted search", inSearch, ReconcilerScenarios::job);
    // The manifest is opened with no guard at all.
    red.apply(Harm.READ).forEach(suite::alsoRed);
  }

  /** Write one skill and prune another, with no script and no assertion. */
  public static void job(Reconciler version, Sandbox box) {
    box.file(Reconciler.MANIFEST, "old");
    box.file("old/SKILL.md", "old");
    box.race(() -> version.reconcile(box.root(), SERVED));
  }

  private static void managed(Sandbox box) {
    box.file(Reconciler.MANIFEST, "a");
    box.file(SKILL, "old");
    box.file("a/.tmp-orphan", "");
  }
}
