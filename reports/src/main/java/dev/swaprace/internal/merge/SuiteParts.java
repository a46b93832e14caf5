package dev.swaprace.internal.merge;

import static java.util.Objects.requireNonNull;

import dev.swaprace.internal.model.note.Note;
import dev.swaprace.internal.model.report.Coverage;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.model.report.Suite;
import dev.swaprace.internal.model.secret.Given;
import dev.swaprace.internal.model.secret.Secrets;
import dev.swaprace.internal.model.secret.Withholding;
import dev.swaprace.internal.system.json.Json;
import dev.swaprace.internal.system.text.Text;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keep the result of each JVM that raced its own tests, and add up those of one build. */
public final class SuiteParts {
  /** Hold what one JVM found, with the ids of its tests. */
  public record Part(String build, List<String> tests, ScenarioReport result) {}

  private SuiteParts() {}

  /**
   * Store a part in the place of other builds' and of any with its tests, and give the sum. The
   * caller holds the directory's lock.
   */
  public static ScenarioReport add(Path out, Part found) throws IOException {
    Secrets secrets = new Secrets(new Given());
    Part part =
        new Part(
            found.build(),
            found.tests().stream().map(secrets::inTitle).toList(),
            Withholding.from(found.result()));
    Path directory = Files.createDirectories(out.resolve("tests"));
    ScenarioReport sum = part.result();
    try (Stream<Path> files = Files.list(directory)) {
      for (Path file :
          files
              .filter(each -> each.getFileName().toString().matches("part-\\p{XDigit}+\\.json"))
              .sorted()
              .toList()) {
        Part other = read(file);
        if (other == null
            || !other.build().equals(part.build())
            || !Collections.disjoint(Set.copyOf(other.tests()), part.tests())) {
          Files.delete(file);
        } else {
          sum = both(sum, other.result());
        }
      }
    }
    Files.writeString(
        directory.resolve("part-" + Text.digest(16, part.tests().toArray(String[]::new)) + ".json"),
        Json.write(part));
    return sum;
  }

  private static @Nullable Part read(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      return Json.bind(Part.class, Json.parse(in));
    } catch (IOException | IllegalArgumentException ofAnotherRelease) {
      return null;
    }
  }

  private static ScenarioReport both(ScenarioReport first, ScenarioReport second) {
    Coverage one = first.coverage();
    Suite suite = requireNonNull(one.suite()).and(requireNonNull(second.coverage().suite()), false);
    List<Finding> findings =
        Finding.merged(
            Stream.concat(first.findings().stream(), second.findings().stream()).toList());
    List<Note> reasons =
        suite.reasonsOfSum(
            Stream.concat(first.typedReasons().stream(), second.typedReasons().stream()).toList());
    return new ScenarioReport(
            first.name(),
            first.target(),
            first.verdict(),
            first.calls() + second.calls(),
            first.schedules() + second.schedules(),
            List.of(),
            List.of(),
            findings,
            new Coverage(
                one.mode(),
                one.reach(),
                one.depth(),
                one.moves(),
                one.trusted(),
                one.failOn(),
                one.planned() + second.coverage().planned(),
                one.shard(),
                one.shards(),
                null,
                List.of(),
                one.represented() + second.coverage().represented(),
                suite,
                null),
            first.origin(),
            first.options())
        .saying(
            Note.sum(
                Stream.concat(first.typedNotes().stream(), second.typedNotes().stream()).toList()),
            reasons)
        .judged();
  }
}
