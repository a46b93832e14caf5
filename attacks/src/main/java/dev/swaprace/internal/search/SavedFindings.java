package dev.swaprace.internal.search;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import com.google.gson.JsonElement;
import dev.swaprace.internal.driver.Remarks;
import dev.swaprace.internal.driver.RunSecrets;
import dev.swaprace.internal.explore.SearchContext;
import dev.swaprace.internal.migration.FormerIds;
import dev.swaprace.internal.model.options.FailOn;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.Origin;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.model.secret.Mask;
import dev.swaprace.internal.model.secret.Secrets;
import dev.swaprace.internal.model.secret.Withholding;
import dev.swaprace.internal.run.Plan;
import dev.swaprace.internal.run.RunResult;
import dev.swaprace.internal.system.json.Json;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.internal.system.text.UsageException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;

/** Keep findings as files beside the tests, and replay them as regression tests. */
final class SavedFindings {
  /** Version 2 may hold masks. A file with none stays at version 1, which every release reads. */
  private static final int FORMAT_VERSION = 2;

  /** Hold the content of one file. */
  public record Saved(
      int formatVersion, String scenario, String id, String title, Schedule schedule) {}

  private final Path directory;
  private final String scenario;
  private final RunSecrets secrets;

  private final List<Saved> saved = new ArrayList<>();
  private int others;

  SavedFindings(String directory, String scenario, RunSecrets secrets) {
    this.secrets = secrets;
    this.directory = Path.of(directory);
    this.scenario = scenario;
    for (String name : Fs.names(directory + "/.")) {
      if (name.endsWith(".json")) {
        Saved one = read(this.directory.resolve(name));
        if (Mask.fits(one.scenario(), scenario)) {
          saved.add(one);
        } else {
          others++;
        }
      }
    }
  }

  private Saved read(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      JsonElement json = Json.parse(in);
      if (Json.version(json, "formatVersion") > FORMAT_VERSION) {
        throw new UsageException(
            "The saved finding " + file + " comes from a newer Swaprace. Upgrade Swaprace.");
      }
      Saved one = Json.bind(Saved.class, json);
      one.schedule().requireInside();
      return one;
    } catch (IOException | IllegalArgumentException e) {
      throw new UsageException(
          file + " is not a whole saved finding. Restore it from version control, or delete it.",
          e);
    }
  }

  /** Replay each one, and say whether all still fire. */
  boolean replay(SearchContext context) {
    // In a suite, most scenarios have none of their own. A lone command has likely been renamed.
    if (saved.isEmpty()
        && others > 0
        && context.definition().origin().from() == Origin.From.CHECK) {
      context
          .remarks()
          .note(
              "Not replayed: "
                  + Text.count(others, "saved finding")
                  + " in "
                  + directory
                  + " with another scenario's name. Give that name with --name.");
    }
    boolean current = true;
    for (Saved one : saved) {
      RunResult run = context.runner().fire(secrets.fill(one.schedule()), Plan.Purpose.ATTACK);
      boolean harmful = !context.collector().enter(run).isEmpty();
      current &= run.allFired();
      context
          .remarks()
          .note(
              "The saved finding "
                  + one.id()
                  + " ("
                  + one.title()
                  + ") "
                  + (harmful
                      ? "still does harm."
                      : run.allFired()
                          ? "was replayed, and does no harm now."
                          : "no longer applies, so the search covered the new code in its place. "
                              + SearchContext.unfired(run)));
    }
    return current;
  }

  private Saved toSave(Finding finding) {
    Secrets known = secrets.known();
    String name = known.inTitle(scenario);
    Schedule schedule = Withholding.from(finding.example().schedule(), known);
    return new Saved(
        Mask.isIn(name + schedule.label()) ? FORMAT_VERSION : 1,
        name,
        finding.id(),
        finding.title(),
        schedule);
  }

  void save(List<Finding> findings, FailOn failOn, Remarks remarks) {
    for (Finding finding : findings) {
      Path file = directory.resolve(finding.id() + ".json");
      if (finding.fails(failOn)
          && !finding.example().schedule().actions().isEmpty()
          && saved.stream()
              .noneMatch(
                  one ->
                      FormerIds.hasId(finding, one.id())
                          && one.schedule().equals(finding.example().schedule()))
          && !Files.exists(file, NOFOLLOW_LINKS)) {
        try {
          Files.createDirectories(directory);
          Files.writeString(
              file, Json.writeVerbatim(toSave(finding)), StandardOpenOption.CREATE_NEW);
          remarks.note("Saved the finding " + finding.id() + " as " + file + ".");
        } catch (IOException e) {
          remarks.note(
              "Could not save "
                  + file
                  + " ("
                  + Text.summary(e)
                  + "). Choose a directory that you can write to.");
        }
      }
    }
  }
}
