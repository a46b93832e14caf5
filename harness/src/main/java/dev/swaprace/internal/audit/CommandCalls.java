package dev.swaprace.internal.audit;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.CallHandler;
import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.call.SiteSource;
import dev.swaprace.internal.model.note.Note;
import dev.swaprace.internal.system.text.Glob;
import dev.swaprace.internal.system.text.Paths;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Hand the calls of an intercepted command to an auditor. */
public final class CommandCalls implements CallHandler {
  private final Predicate<Frame> isTest;
  private final Predicate<Frame> runsTests;
  private final Predicate<Site> isOfBuild;
  private final Auditor auditor;
  private final List<Glob> excluded;
  private final String here;

  /**
   * Take globs of the source files to leave out, which are relative to a directory, and ways to
   * know the frames of tests and of their runners, and the calls that a build makes for itself.
   */
  public CommandCalls(
      Auditor auditor,
      List<Glob> excluded,
      String here,
      Predicate<Frame> isTest,
      Predicate<Frame> runsTests,
      Predicate<Site> isOfBuild) {
    this.isOfBuild = isOfBuild;
    this.isTest = isTest;
    this.runsTests = runsTests;
    this.auditor = auditor;
    this.excluded = excluded;
    this.here = here;
  }

  @Override
  public @Nullable Call before(Request request, int thread, SiteSource source) {
    if (auditor.admits(request, "/proc/" + thread)) {
      auditor.observe(request, "/proc/" + thread, caller(source.read()));
    }
    return null;
  }

  private Caller caller(Site read) {
    if (isOfBuild.test(read)) {
      return Caller.TESTS;
    }
    Site site =
        new Site(
            read.label(),
            read.frames().stream()
                .map(
                    frame ->
                        !frame.isStandard() && isTest.test(frame)
                            ? frame.ownedBy(Frame.Owner.TEST)
                            : frame)
                .toList(),
            read.command());
    Frame line = site.line().orElse(null);
    if (line != null
        && (line.owner() == Frame.Owner.TEST || runsTests.test(line))
        && site.hasLine()) {
      return Caller.TESTS;
    }
    String path = line == null ? null : line.path();
    return path != null
            && excluded.stream()
                .anyMatch(
                    glob -> glob.matches(Paths.within(path, here) ? Paths.below(path, here) : path))
        ? Caller.EXCLUDED
        : new Caller.Audited(site, site, "", List::of);
  }

  @Override
  public void gap(String reason) {
    auditor.gap(reason);
  }

  @Override
  public void note(Note note) {
    auditor.note(note.text());
  }
}
