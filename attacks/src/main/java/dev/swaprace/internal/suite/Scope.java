package dev.swaprace.internal.suite;

import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.report.Example;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.Suite;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.internal.targets.suite.ProjectCode;
import java.util.Objects;
import java.util.Optional;

/** Decide which sites the options give to this run. */
final class Scope {
  private final ProjectCode code;
  private final SuiteOptions suite;
  private final ChangedFiles changed;

  Scope(ProjectCode code, SuiteOptions suite, ChangedFiles changed) {
    this.code = code;
    this.suite = suite;
    this.changed = changed;
  }

  /** Say whether a site is to be raced, by this shard or another. */
  boolean wants(Site site) {
    return code.wants(site) && changed.touch(site);
  }

  boolean wants(Finding finding) {
    return code.wants(finding.site())
        && (changed.touch(finding.site())
            || finding.example().timeline().stream()
                .map(Example.Event::site)
                .filter(Objects::nonNull)
                .anyMatch(changed::touch));
  }

  /** Say why this run does not race a site, if it does not. */
  Optional<SiteOutcomes.Outcome> whyNot(Site site) {
    if (!wants(site)) {
      return Optional.of(
          new SiteOutcomes.Outcome(
              Suite.State.LEFT_OUT,
              "",
              code.wants(site)
                  ? "No file of its stack has changed since " + suite.since() + "."
                  : "The option include or exclude leaves it out."));
    }
    return isInShard(site)
        ? Optional.empty()
        : Optional.of(
            new SiteOutcomes.Outcome(Suite.State.OTHER_SHARD, "", "It is another shard's."));
  }

  /**
   * The sites below one method of production code go together, since the same episodes reach them.
   */
  private boolean isInShard(Site site) {
    return Integer.parseInt(Text.digest(6, entryMethod(site)), 16) % suite.search().shard().count()
        == suite.search().shard().index() - 1;
  }

  static String entryMethod(Site site) {
    return site.frames().get(site.frames().size() - 1).stableMethod();
  }
}
