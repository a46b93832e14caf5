package dev.swaprace.internal.search;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.swaprace.internal.linux.Fs;
import dev.swaprace.internal.report.Finding;
import dev.swaprace.internal.report.Origin;
import dev.swaprace.internal.report.Schedule;
import dev.swaprace.internal.run.Plan;
import dev.swaprace.internal.run.RunResult;
import dev.swaprace.internal.text.Text;
import dev.swaprace.internal.text.UsageException;
import dev.swaprace.model.Severity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;

/** Keep findings as files beside the tests, and replay them as regression tests. */
final class SavedFindings {
  private static final int FORMAT_VERSION = 1;

  /** Hold the content of one file. */
  record Saved(int formatVersion, String scenario, String id, String title, Schedule schedule) {}

  private final Path directory;
  private final String scenario;
  private final ObjectMapper json =
      JsonMapper.builder()
          .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
          .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .build();
  private final List<Saved> saved = new ArrayList<>();
  private int others;

  SavedFindings(String directory, String scenario) {
    this.directory = Path.of(directory);
    this.scenario = scenario;
    for (String name : Fs.names(directory + "/.")) {
      if (name.endsWith(".json")) {
        Saved one = read(this.directory.resolve(name));
        if (one.scenario().equals(scenario)) {
          saved.add(one);
        } else {
          others++;
        }
      }
    }
  }

  private Saved read(Path file) {
    try {
      JsonNode tree = json.readTree(file.toFile());
      if (tree.path("formatVersion").asInt() > FORMAT_VERSION) {
        throw new UsageException(
            "The saved finding " + file + " comes from a newer Swaprace. Upgrade Swaprace.");
      }
      Saved one = json.treeToValue(tree, Saved.class);
      // Touching each part finds the ones that are null, and a name that would lead out of the
      // sandbox.
      requireNonNull(one.scenario());
      one.schedule().requireInside();
      return one;
    } catch (IOException | NullPointerException | IllegalArgumentException e) {
      throw new UsageException(
          file + " is not a whole saved finding. Restore it from version control, or delete it.",
          e);
    }
  }

  /** Replay each one, and say whether all still fire. */
  boolean replay(Campaign campaign) {
    // In a suite, most scenarios have none of their own. A lone command has likely been renamed.
    if (saved.isEmpty() && others > 0 && campaign.subject().origin().from() == Origin.From.CHECK) {
      campaign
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
      RunResult run = campaign.runner().fire(one.schedule(), Plan.Purpose.ATTACK);
      boolean harmful = !campaign.ledger().enter(run).isEmpty();
      current &= run.allFired();
      campaign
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
                              + Campaign.unfired(run)));
    }
    return current;
  }

  void save(List<Finding> findings, Severity failOn, Remarks remarks) {
    for (Finding finding : findings) {
      Path file = directory.resolve(finding.id() + ".json");
      if (finding.fails(failOn)
          && !finding.example().schedule().actions().isEmpty()
          && !Files.exists(file, NOFOLLOW_LINKS)) {
        try {
          Files.createDirectories(directory);
          String text =
              json.writerWithDefaultPrettyPrinter()
                  .writeValueAsString(
                      new Saved(
                          FORMAT_VERSION,
                          scenario,
                          finding.id(),
                          finding.title(),
                          finding.example().schedule()));
          Files.writeString(file, text + "\n", StandardOpenOption.CREATE_NEW);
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
