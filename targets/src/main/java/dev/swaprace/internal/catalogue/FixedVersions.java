package dev.swaprace.internal.catalogue;

import dev.swaprace.Scenario;
import dev.swaprace.internal.systems.Defence;
import dev.swaprace.internal.systems.RootedTools;
import dev.swaprace.internal.systems.ScanWriter;
import dev.swaprace.internal.systems.SkillReconciler;
import dev.swaprace.internal.systems.WalkingFileApi;
import dev.swaprace.safedir.SafeDir;
import dev.swaprace.targets.ReportWriter;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * List one unscripted job for each fixed version, and one for each operation of SafeDir. The
 * benchmarks use them too.
 */
public final class FixedVersions {
  private interface Use {
    void of(SafeDir root) throws IOException;
  }

  private FixedVersions() {}

  public static Map<String, Scenario.Body> systems(Set<Defence> defences) {
    return new TreeMap<>(
        Map.of(
            "reconciler",
                box -> ReconcilerScenarios.job(new SkillReconciler.Fixed(false, defences), box),
            "proc reconciler",
                box -> ReconcilerScenarios.job(new SkillReconciler.Fixed(true, defences), box),
            "report writer",
                box ->
                    WriterScenarios.job(
                        new ScanWriter(Set.of(ReportWriter.Product.values()), defences),
                        ReportWriter.Product.BASELINE,
                        box),
            "file API", box -> FileApiScenarios.job(new WalkingFileApi(defences), box),
            "workspace tools", box -> ToolScenarios.job(new RootedTools(defences), box)));
  }

  public static Map<String, Scenario.Body> safeDir() {
    Map<String, Use> uses =
        Map.of(
            "child",
            root -> root.child("tree").close(),
            "mkdir",
            root -> root.mkdir("new"),
            "list",
            root -> {
              try (SafeDir tree = root.child("tree")) {
                tree.list();
              }
            },
            "read",
            root -> root.read("file"),
            "create",
            root -> root.create("new", new byte[1]),
            "write",
            root -> root.write("file", new byte[1]),
            "rename",
            root -> {
              try (SafeDir tree = root.child("tree")) {
                root.rename("file", tree, "moved");
              }
            },
            "remove",
            root -> {
              root.remove("file");
              root.remove("empty");
            },
            "removeTree",
            root -> root.removeTree("tree"));
    Map<String, Scenario.Body> bodies = new TreeMap<>();
    uses.forEach(
        (name, use) ->
            bodies.put(
                "SafeDir." + name,
                box -> {
                  List.of("file", "tree/a", "tree/sub/b").forEach(file -> box.file(file, "old"));
                  box.directory("empty");
                  box.race(
                      () -> {
                        try (SafeDir root = SafeDir.open(box.root())) {
                          use.of(root);
                        }
                      });
                }));
    return bodies;
  }
}
