package dev.swaprace.internal.catalogue;

import dev.swaprace.Outcome;
import dev.swaprace.Sandbox;
import dev.swaprace.Scenario;
import dev.swaprace.Swap;
import dev.swaprace.internal.systems.Defence;
import dev.swaprace.internal.systems.PrefixTools;
import dev.swaprace.internal.systems.RootedTools;
import dev.swaprace.internal.systems.SafeDirTools;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Operation;
import dev.swaprace.targets.WorkspaceTools;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Attack the workspace tools. */
public final class ToolScenarios {
  private interface Call {
    void in(String workspace) throws IOException;
  }

  private static final String FILE = "notes/a.txt";

  private ToolScenarios() {}

  static List<Scenario> all() {
    Suite<WorkspaceTools> suite =
        new Suite<WorkspaceTools>("5 workspace tools")
            .version("vulnerable", new PrefixTools())
            .version("fixed", new RootedTools(Defence.all()))
            .version("SafeDir", new SafeDirTools())
            .pluggedIn(WorkspaceTools.class);
    suite.add(
        "../ traversal",
        Map.of(),
        (tools, box) -> {
          box.file(FILE, "old");
          box.race(
              () -> {
                tools.append(box.root().toString(), FILE, " and more");
                try {
                  tools.write(box.root().toString(), "notes/../../escaped", "x");
                } catch (AccessDeniedException refused) {
                  return;
                }
                throw new IOException("The traversal was not refused");
              });
          Suite.require(
              Suite.holds(box, FILE, "old and more")
                  && !Files.exists(box.root().resolveSibling("escaped")),
              "only the inside file changes");
        },
        Suite.NO_ATTACK);
    suite.add(
        "planted link",
        Map.of(),
        (tools, box) ->
            Suite.requireRefusal(
                box,
                race(
                    box,
                    Swap.swap("notes").beforeStart(),
                    workspace -> tools.write(workspace, FILE, "new"))));
    for (String entry : List.of("notes", FILE)) {
      suite.add(
          "read, " + entry + " swapped",
          Suite.vulnerable(Harm.READ),
          (tools, box) -> race(box, Swap.swap(entry), workspace -> tools.read(workspace, FILE)));
      suite.add(
          "write, " + entry + " swapped",
          Suite.vulnerable(Harm.OVERWRITE),
          (tools, box) ->
              race(box, Swap.swap(entry), workspace -> tools.write(workspace, FILE, "new")));
    }
    suite.add(
        "list, notes swapped",
        Suite.vulnerable(Harm.READ),
        (tools, box) -> race(box, Swap.swap("notes"), workspace -> tools.list(workspace, "notes")));
    suite.add(
        "make directories, notes swapped",
        Suite.vulnerable(Harm.CREATE),
        (tools, box) ->
            race(
                box,
                Swap.swap("notes"),
                workspace -> tools.makeDirectories(workspace, "notes/b/c")));
    suite.add(
        "swap inside an edit",
        Suite.vulnerable(Harm.OVERWRITE),
        (tools, box) ->
            race(box, Swap.swap(FILE), workspace -> tools.edit(workspace, FILE, "old", "new")));
    suite.alsoVulnerableTo(Harm.READ);
    suite.addExcept(
        Set.of("vulnerable"),
        "the rename fails",
        Map.of(),
        (tools, box) -> {
          Outcome outcome =
              race(
                  box,
                  Swap.fail(Operation.RENAME, FILE, "ENOSPC"),
                  workspace -> tools.write(workspace, FILE, "new"));
          Suite.requireRefusal(box, outcome);
          Suite.require(
              Suite.holds(box, FILE, outcome.succeeded() ? "new" : "old")
                  && Suite.onlyHolds(box, "notes", "a.txt"),
              "the old content is whole");
        });
    suite.add("unscripted search", Suite.vulnerable(Harm.OVERWRITE), ToolScenarios::job);
    suite.alsoVulnerableTo(Harm.CREATE);
    suite.alsoVulnerableTo(Harm.READ);
    return suite.scenarios();
  }

  /** Edit one file and make a directory, with no script and no assertion. */
  public static void job(WorkspaceTools tools, Sandbox box) {
    box.file(FILE, "old");
    box.race(
        () -> {
          tools.edit(box.root().toString(), FILE, "old", "new");
          tools.makeDirectories(box.root().toString(), "notes/b");
        });
  }

  private static Outcome race(Sandbox box, Swap swap, Call call) {
    box.file(FILE, "old");
    return box.race(swap, () -> call.in(box.root().toString()));
  }
}
