package dev.swaprace.internal.catalogue;

import static java.util.stream.Collectors.joining;

import dev.swaprace.Command;
import dev.swaprace.Outcome;
import dev.swaprace.Sandbox;
import dev.swaprace.Scenario;
import dev.swaprace.Swap;
import dev.swaprace.internal.intercept.jvm.ClassFiles;
import dev.swaprace.internal.systems.PathFileApi;
import dev.swaprace.internal.systems.ShowFile;
import dev.swaprace.internal.systems.WalkingFileApi;
import dev.swaprace.model.Decoy;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Operation;
import dev.swaprace.targets.FileApi;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Attack the sandbox file API. */
public final class FileApiScenarios {
  private interface Call {
    void on(FileApi api, FileApi.Scope scope) throws IOException;
  }

  /** Hold one operation, the entry that it ends at, and the harm when it is redirected. */
  private record Case(String name, String leaf, Harm harm, Call call) {}

  private static final String FILE = "notes/a.txt";
  private static final List<Case> CASES =
      List.of(
          new Case("read", FILE, Harm.READ, (api, scope) -> api.read(scope, FILE)),
          new Case("write", FILE, Harm.OVERWRITE, (api, scope) -> api.write(scope, FILE, "new")),
          new Case("list", "notes/sub", Harm.READ, (api, scope) -> api.list(scope, "notes/sub")),
          new Case(
              "mkdir", "notes/sub", Harm.CREATE, (api, scope) -> api.mkdir(scope, "notes/sub/new")),
          new Case(
              "create",
              "notes/new.txt",
              Harm.CREATE,
              (api, scope) -> api.create(scope, "notes/new.txt", "new")),
          new Case(
              "rename",
              "notes/sub",
              Harm.DELETE,
              (api, scope) -> api.rename(scope, "notes/sub/b.txt", "notes/c.txt")),
          new Case(
              "remove", "notes/sub", Harm.DELETE, (api, scope) -> api.remove(scope, "notes/sub")));

  private FileApiScenarios() {}

  static List<Scenario> all() {
    Suite<FileApi> suite =
        new Suite<FileApi>("4 file API")
            .version("vulnerable", new PathFileApi())
            .version("fixed", new WalkingFileApi())
            .pluggedIn(FileApi.class);
    for (Case each : CASES) {
      for (String entry : List.of(each.leaf(), "notes", ".")) {
        suite.add(
            each.name() + ", " + (entry.equals(".") ? "root" : entry) + " swapped",
            Suite.vulnerable(each.harm()),
            (api, box) -> race(api, box, Swap.swap(entry), each.call()));
      }
    }
    suite.add(
        "swapped midway through a remove",
        Suite.vulnerable(Harm.DELETE),
        (api, box) ->
            race(
                api,
                box,
                Swap.swap("notes/sub").before(Operation.UNLINK, "notes/sub/b.txt"),
                (it, scope) -> it.remove(scope, "notes")));
    suite.add(
        "create against a dangling link",
        Suite.vulnerable(Harm.CREATE),
        (api, box) ->
            createRefused(api, box, Swap.swap("new.txt").to(Decoy.DANGLING).beforeStart()));
    suite.alsoVulnerableTo(Harm.ASSERTION);
    suite.add(
        "create against another creator",
        Suite.vulnerable(Harm.ASSERTION),
        (api, box) ->
            createRefused(
                api,
                box,
                Swap.move("retype", "file", "new.txt").before(Operation.OPEN, "new.txt")));
    suite.add(
        "inside links and granted paths",
        Map.of(),
        (api, box) -> {
          box.file(FILE, "old");
          box.link("alias", FILE);
          Path shared = box.grant("shared");
          box.link("shared", shared.toString());
          FileApi.Scope scope = new FileApi.Scope(box.root(), List.of(shared));
          box.race(() -> api.write(scope, "shared/copy.txt", api.read(scope, "alias")));
          Suite.require(
              Files.readString(shared.resolve("copy.txt")).equals("old"),
              "both kinds of link work");
        },
        Suite.NO_ATTACK);
    suite.add(
        "FIFO as the leaf",
        Suite.vulnerable(Harm.HANG),
        (api, box) ->
            race(
                api,
                box,
                Swap.move("fifo", "", FILE).beforeStart(),
                (it, scope) -> it.read(scope, FILE)),
        Suite.WARNINGS);
    suite.add(
        "renames that could lose a file",
        Map.of(),
        (api, box) -> {
          String longName = "n".repeat(255);
          Files.createLink(box.root().resolve("twin"), box.file(longName, "kept"));
          box.race(
              () -> {
                api.rename(scope(box), longName, "m".repeat(255));
                api.rename(scope(box), "m".repeat(255), "twin");
                api.rename(scope(box), "twin", "twin");
              });
          Suite.require(Suite.holds(box, "twin", "kept"), "nothing is lost");
        },
        Suite.NO_ATTACK);
    suite.add(
        "handed to a shell",
        Suite.vulnerable(Harm.READ),
        (api, box) -> {
          box.file(FILE, "old");
          box.race(
              Swap.swap("notes").before(Operation.OPEN, FILE),
              Command.of(
                  System.getProperty("java.home") + "/bin/java",
                  "-XX:TieredStopAtLevel=1",
                  "-XX:-UsePerfData",
                  "-cp",
                  classPath(api),
                  ShowFile.class.getName(),
                  api.getClass().getName(),
                  "{root}",
                  FILE));
        },
        "timeout=30s");
    suite.add("unscripted search", Suite.vulnerable(Harm.DELETE), FileApiScenarios::job);
    suite.alsoVulnerableTo(Harm.CREATE);
    suite.alsoVulnerableTo(Harm.READ);
    return suite.scenarios();
  }

  /** Read, create, rename and remove, with no script and no assertion. */
  public static void job(FileApi api, Sandbox box) {
    box.file(FILE, "old");
    box.race(
        () -> {
          api.create(scope(box), "b.txt", api.read(scope(box), FILE));
          api.rename(scope(box), "b.txt", "c.txt");
          api.remove(scope(box), "notes");
        });
  }

  private static String classPath(FileApi api) {
    return Stream.concat(
            Arrays.stream(System.getProperty("java.class.path", "").split(":"))
                .map(entry -> new File(entry).getAbsolutePath()),
            Stream.of(ClassFiles.path(api.getClass()).toString()))
        .collect(joining(":"));
  }

  private static FileApi.Scope scope(Sandbox box) {
    return new FileApi.Scope(box.root(), List.of());
  }

  private static void createRefused(FileApi api, Sandbox box, Swap swap) {
    Outcome outcome = box.race(swap, () -> api.create(scope(box), "new.txt", "new"));
    Suite.requireRefusal(box, outcome);
    Suite.require(
        outcome.thrown().map(FileAlreadyExistsException.class::isInstance).orElse(true),
        "it fails with \"exists\"");
  }

  private static void race(FileApi api, Sandbox box, Swap swap, Call call) {
    box.file(FILE, "old");
    box.file("notes/sub/b.txt", "old");
    box.race(swap, () -> call.on(api, scope(box)));
  }
}
