package dev.swaprace.internal.finding;

import dev.swaprace.internal.driver.ScenarioDefinition;
import dev.swaprace.internal.judge.Ruling;
import dev.swaprace.internal.migration.FormerIds;
import dev.swaprace.internal.migration.Found;
import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.call.Lookup;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.report.Cause;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.Flaw;
import dev.swaprace.internal.model.report.Judgement;
import dev.swaprace.internal.model.report.LineKeys;
import dev.swaprace.internal.model.report.StackNames;
import dev.swaprace.internal.run.RunResult;
import dev.swaprace.internal.run.harm.HarmDone;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.internal.system.text.Words;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Operation;
import dev.swaprace.model.Timing;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decide which harms are one finding, and which findings have one cause. */
public final class Identities {
  private final String scenario;
  private final StackNames names;
  private final LineKeys lines = new LineKeys();
  private final boolean byLine;

  /** What each finding records for those who load it beside the files of another release. */
  private final Function<Found, String> recorded;

  /** The call that opened each directory whose listing the clean run read. */
  private final Map<EntryName, Site> listings = new HashMap<>();

  private final Set<EntryName> fixture;
  private final boolean deletesListed;

  /**
   * The stacks that several checks lead to. Each check is then a bug of its own, or stands for a
   * caller that the stack has lost.
   */
  private final Set<String> sharedByChecks = new HashSet<>();

  public Identities(ScenarioDefinition definition, RunResult clean) {
    scenario = definition.label();
    byLine = definition.isExistingTest();
    fixture = clean.fixture().keySet();
    names =
        definition.isExistingTest()
            ? StackNames.forAnyTest()
            : new StackNames(clean.trace().stream().map(Call::site).toList());
    recorded = FormerIds.recorder(scenario, clean.trace());
    for (Call call : clean.trace()) {
      Lookup opened = call.subject();
      if (call.request().opens()
          && opened.kind() == Kind.DIRECTORY
          && clean.seen().read().contains(opened.name())) {
        listings.putIfAbsent(opened.name(), call.site());
      }
    }
    deletesListed =
        clean.trace().stream()
            .anyMatch(
                call ->
                    call.operation() == Operation.RMDIR
                        && listings.containsKey(call.subject().name()));
    Map<EntryName, Site> checks = new HashMap<>();
    Map<String, String> firstCheck = new HashMap<>();
    for (Call call : clean.trace()) {
      Site check = checks.get(call.subject().name());
      if (isOwnCheck(call)) {
        checks.put(call.subject().name(), call.site());
      } else if (check != null
          && !call.request().checks()
          && !firstCheck
              .computeIfAbsent(call.site().stack(), stack -> check.stack())
              .equals(check.stack())) {
        sharedByChecks.add(call.site().stack());
      }
    }
  }

  /** A tool's look at its own argument is part of the use. */
  private static boolean isOwnCheck(Call call) {
    return call.request().checks() && call.site().hasLine() && call.site().own().get(0).line() > 0;
  }

  /**
   * Tell a race from the others at its site by its check, where the clean run shows that there are
   * several.
   */
  String check(HarmDone done, RunResult run) {
    if (done.call() < 0 || !sharedByChecks.contains(done.site().stack())) {
      return "";
    }
    EntryName name = run.trace().get(done.call()).subject().name();
    return run.trace().subList(0, done.call()).stream()
        .filter(call -> isOwnCheck(call) && call.subject().name().equals(name))
        .reduce((first, later) -> later)
        .map(call -> names.digest(call.site(), "check"))
        .orElse("");
  }

  /**
   * Give a finding's {@code cause}.
   *
   * @param kind the harm's key, or an audit rule
   * @param check what tells it from others of its timing at that site, or nothing
   */
  String cause(String kind, Timing timing, Site site, @Nullable Call call, String check) {
    return Text.digest(12, bug(kind, site, call), timing.name(), check);
  }

  /** Digest a harm at a site, whatever its timing. */
  String bug(String kind, Site site, @Nullable Call call) {
    return bugOfStack(kind, named(site), call);
  }

  private String bugOfStack(String kind, Site site, @Nullable Call call) {
    return names.digest(site, scenario, kind, entries(site, call));
  }

  /** In a suite one caller of a line stands for the rest, so no id may depend on which it was. */
  private Site named(Site site) {
    return byLine && site.hasLine()
        ? new Site(
            site.label(),
            Stream.concat(site.line().stream(), site.users().stream()).distinct().toList(),
            site.command())
        : site;
  }

  /** Give what tells a finding from others of its timing at its site. */
  String check(Ruling ruling, HarmDone done, RunResult run) {
    Site guard = ruling.judgement() == null ? null : ruling.judgement().guard();
    if (byLine) {
      return guard == null ? "" : names.digest(named(guard), "guard");
    }
    return ruling.timing() == Timing.RACE
        ? check(done, run)
        : guard == null ? "" : Words.of(Flaw.HOLE_IN_GUARD);
  }

  /**
   * Name the entries that tell a call with no line from others. Those that a listing gave are the
   * work of one loop.
   */
  public String entries(Site site, @Nullable Call call) {
    if (call == null || site.hasLine()) {
      return "";
    }
    EntryName name = call.subject().name();
    EntryName top = name;
    while (fixture.contains(name) && top.isInside() && listings.containsKey(top.parent())) {
      top = top.parent();
    }
    return top.inFull()
        + (listings.containsKey(top) && fixture.contains(name) ? Finding.Identity.ALL_BELOW : "");
  }

  /**
   * Relate a finding at a site to those at some other lines.
   *
   * @param check what {@link #check} gives, if a move of its run came in mid-run
   * @param ruling none for an audit flag
   */
  Finding.Identity of(
      String kind,
      Site site,
      @Nullable Call call,
      @Nullable String check,
      List<String> ties,
      @Nullable Ruling ruling) {
    String entries = entries(site, call);
    return new Finding.Identity(
        recorded.apply(new Found(kind, site, bugOfStack(kind, site, call), check)),
        bug(kind, site, call),
        Stream.concat(Stream.of(Cause.tie(site)), ties.stream()).distinct().toList(),
        Finding.Identity.covering(site.operation(), entries),
        ruling == null ? null : spot(site, ruling));
  }

  /** With no line or no known kind, nothing but the id tells one bug from the next. */
  private @Nullable String spot(Site site, Ruling ruling) {
    Judgement judgement = ruling.judgement();
    if (judgement == null || !site.hasLine()) {
      return null;
    }
    Site guard = judgement.guard();
    return Text.digest(
        8,
        scenario,
        lines.of(site),
        judgement.kind().name(),
        guard == null ? "" : lines.of(guard),
        ruling.severity().name());
  }

  /**
   * Say whether the clean run lists a directory inside the root, or the one that holds an entry.
   */
  boolean isWalked(EntryName entry) {
    return entry.isInside()
        && fixture.contains(entry)
        && (listings.containsKey(entry) || listings.containsKey(entry.parent()));
  }

  boolean deletesWhatItWalks() {
    return deletesListed;
  }

  /** Find the listing that gave a call its entry, if that lies in one that was moved. */
  Optional<Site> listing(Call call, EntryName moved) {
    for (EntryName at = call.subject().name(); at.isInside() && moved.holds(at); at = at.parent()) {
      if (listings.containsKey(at)) {
        return Optional.of(listings.get(at));
      }
    }
    return Optional.empty();
  }
}
