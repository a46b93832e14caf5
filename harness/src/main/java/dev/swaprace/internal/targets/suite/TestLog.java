package dev.swaprace.internal.targets.suite;

import static java.util.stream.Collectors.toSet;

import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.internal.system.text.Recent;
import dev.swaprace.internal.targets.runner.TestCase;
import dev.swaprace.model.Kind;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Hold what one test did when the suite ran as it is. */
public final class TestLog {
  /** Hold what an episode did: the ways in which it reached each site, by {@link Survey#key}. */
  public static final class Visit {
    /** Maps each site to its ways, each with the most directories that a path had in it. */
    public final Map<String, Map<Way, Integer>> ways = new LinkedHashMap<>();

    /** Maps a site that uses a path to the check of it that an earlier episode made. */
    public final Map<String, Site> checksLeftBehind = new HashMap<>();

    /** Maps each site that the test did not call directly to its {@link Site#lostCaller}. */
    public final Map<String, String> lostCallers = new HashMap<>();

    /** The sites that worked on more than the temp files which the episode itself made. */
    public final Set<String> exposed = new HashSet<>();

    /** Whether it ran outside the test, and so may be another test's. */
    public boolean adopted;

    /** What each site found at its path. */
    public final Map<String, Set<Kind>> kinds = new HashMap<>();

    public int calls;

    /** How often the test looks at a file before the episode's last call. */
    public int pauses;

    private final Set<String> made = new HashSet<>();
    private final Map<String, String> linkChecks = new HashMap<>();
    private final Map<String, Set<String>> guards = new HashMap<>();
    private final Map<String, String> listings = new HashMap<>();
    private final Map<String, Site> firstReads = new HashMap<>();
    private final Map<String, Latest> previous = new HashMap<>();

    private @Nullable Site first;

    private final Set<String> linksMet = new HashSet<>();
    private final Set<String> linksFollowed = new HashSet<>();

    /**
     * Say whether it met a link, and opened or changed nothing through it. An option often decides
     * whether a check keeps links out, and in such an episode it does.
     */
    public boolean leavesALinkAlone() {
      return !linksFollowed.containsAll(linksMet);
    }

    private void noteCaller(String site, Maker maker) {
      first = Objects.requireNonNullElse(first, maker.site());
      String lost = maker.isCalledByTest() ? "" : maker.site().lostCaller(first);
      if (!lost.isEmpty()) {
        lostCallers.put(site, lost);
      }
    }

    private void noteLinks(Sighting call) {
      for (int index = 0; index < call.paths().size(); index++) {
        String path = call.paths().get(index);
        if (call.kinds().get(index) == Kind.LINK) {
          linksMet.add(path);
        }
        if (call.request().uses() && !linksMet.isEmpty()) {
          Paths.upFrom(call.request().follows(index) ? path : Paths.parent(path))
              .filter(linksMet::contains)
              .forEach(linksFollowed::add);
        }
      }
    }

    /**
     * Give the way of the next call, and remember that call for those after it.
     *
     * @param isShared whether its name lies directly in the temp directory
     */
    private Way wayOf(Sighting call, Site site, boolean own, boolean isShared) {
      Request request = call.request();
      String path = call.paths().get(call.last());
      Kind kind = call.kinds().get(call.last());
      Set<String> lines = new HashSet<>();
      call.paths().stream()
          .flatMap(Paths::upFrom)
          .forEach(at -> lines.addAll(guards.getOrDefault(at, Set.of())));
      Way.Before before = beforeLine(call, site);
      // A listing shows which of its names are links.
      Optional.ofNullable(listings.get(Paths.parent(path))).ifPresent(lines::add);
      boolean reads = request.opens() && !request.destructive() && kind == Kind.FILE;
      if (reads || request.passesOn()) {
        Optional.ofNullable(firstReads.get(call.paths().get(0)))
            .ifPresent(read -> lines.add(read.placeBefore(site)));
      }
      if (reads) {
        firstReads.putIfAbsent(path, site);
      } else if (request.opens() && kind == Kind.DIRECTORY) {
        listings.put(path, site.place());
      } else if (request.looksForLink()) {
        guards.computeIfAbsent(path, unused -> new HashSet<>()).add(site.place());
      }
      if (site.isInStartedProgram()) {
        lines.remove(site.place());
        return new Way("", "", Way.Before.NOTHING, request.checks() ? Set.of() : lines, own);
      }
      if (!request.checks()) {
        return new Way(Site.call(request), kind.name(), before, lines, own);
      }
      // A look does no harm, so its guards count at the use. And only one for a link guards any.
      if (request.looksForLink()) {
        return new Way(Site.call(request), kind.name(), before, Set.of(), own);
      }
      // Another user can take only a name that is free.
      return Way.plain(
          request.verb() + (isShared && kind == Kind.MISSING ? " of a free name" : ""), own);
    }

    /** The calls that one line makes in a row, as a library does, tell no callers apart. */
    private Way.Before beforeLine(Sighting call, Site site) {
      String path = call.paths().get(call.last());
      Latest last = previous.getOrDefault(path, Latest.NONE);
      Way.Before before = last.callers().equals(site.own()) ? last.beforeLine() : last.call();
      boolean stopsLinks = last.call().stopsLinks() || !call.request().follows(call.last());
      previous.put(
          path, new Latest(site.own(), new Way.Before(call.request().verb(), stopsLinks), before));
      return new Way.Before(before.verb(), last.call().stopsLinks());
    }

    private void reach(String site, Way way, int depth) {
      ways.computeIfAbsent(site, unused -> new LinkedHashMap<>()).merge(way, depth, Math::max);
      if (!way.own()) {
        exposed.add(site);
      }
    }
  }

  /** Hold the latest call on a path, with the one before the line that has made it. */
  private record Latest(List<Frame> callers, Way.Before call, Way.Before beforeLine) {
    static final Latest NONE = new Latest(List.of(), Way.Before.NOTHING, Way.Before.NOTHING);
  }

  private static final int HAMMERING = 50;

  public final Map<Episode, Visit> visits = new LinkedHashMap<>();
  public final Set<TestCase.Outcome> outcomes = EnumSet.noneOf(TestCase.Outcome.class);
  public final Remains remains = new Remains();
  public final Polling polling = new Polling();
  public long millis;

  /** Whether it starts a process, whose calls the agent cannot see. */
  public boolean startsProcess;

  /** Whether it ran beside others, so that calls of theirs may be among its own, or in no order. */
  public boolean mayBeMixed;

  /** Whether it made so many calls that some were skipped. */
  public boolean isSampled;

  /** Whether its runner has said how it ended. Otherwise it is taken to have passed. */
  public boolean isOutcomeKnown = true;

  private final Episodes episodes = new Episodes(Map.of());
  private final Map<List<String>, Integer> repeats = new Recent<>();
  private long earlierMillis = -1;
  private boolean hammers;
  private int calls;

  /**
   * Say whether it makes one call on one path very often, as a stress test does. Which call comes
   * just before which is then mostly chance.
   */
  public boolean hammers() {
    return hammers;
  }

  /**
   * Take a call on a user's file, and say whose it is.
   *
   * @param top the outermost entry around its path that the process had made before it
   * @param keys gives the {@link Survey#key} of a site
   * @param guards takes each site that looks for a link at a path which its episode then uses
   */
  Maker saw(
      Sighting call,
      Maker byStack,
      UserFiles.Place place,
      @Nullable String top,
      Function<Site, String> keys,
      Consumer<String> guards) {
    remains.saw(call);
    Maker maker = episodes.attribute(byStack);
    Episode episode = episodes.next(call.request(), maker, top == null && call.temporary() >= 0);
    if (episode == null || maker.party() != Maker.Party.PRODUCTION) {
      return maker;
    }
    Visit earlier = visits.get(episode);
    if (earlier != null && earlier.adopted && episode.line().isEmpty()) {
      visits.put(episode.apart(), visits.remove(episode));
    }
    Visit visit = visits.computeIfAbsent(episode, unused -> new Visit());
    String site = keys.apply(maker.site());
    String path = call.paths().get(call.last());
    boolean uses = place.isUsedBy(call.request());
    if (top == null && call.temporary() >= 0) {
      visit.made.add(path);
    }
    boolean own = visit.made.contains(top == null ? path : top);
    visit.noteLinks(call);
    visit.noteCaller(site, maker);
    Way way =
        visit.wayOf(
            call, maker.site(), own, call.temporary() >= 0 && (top == null || top.equals(path)));
    // A mere look at a fixture gives no reason to copy it.
    if (uses || call.temporary() >= 0) {
      // Where the last name is followed with no guard, those above it add nothing.
      boolean open = way.guards().isEmpty() && call.request().follows(call.last());
      visit.reach(
          site, way, open ? 0 : Paths.split(top == null ? path : Paths.below(path, top)).size());
    }
    String guard = uses ? visit.linkChecks.get(path) : null;
    if (guard != null) {
      guards.accept(guard);
      if (!visit.ways.containsKey(guard)) {
        visit.reach(guard, Way.plain("", own), 0);
      }
    } else if (call.request().looksForLink()) {
      visit.linkChecks.put(path, site);
    }
    visit
        .kinds
        .computeIfAbsent(site, unused -> EnumSet.noneOf(Kind.class))
        .add(call.kinds().get(call.last()));

    visit.calls++;
    calls++;
    hammers |= uses && repeats.merge(List.of(site, path), 1, Integer::sum) >= HAMMERING;
    Site check = episodes.checkLeftBehind(call.request());
    if (check != null) {
      visit.checksLeftBehind.putIfAbsent(site, check);
    }
    visit.pauses = episodes.pauses();
    return maker;
  }

  /** Let a time from an earlier run stand for its own where tests are compared. */
  public void chooseBy(long millis) {
    earlierMillis = millis;
  }

  public long millisForChoice() {
    return earlierMillis < 0 ? millis : earlierMillis;
  }

  /** Count the calls of all its episodes, which each run of it makes. */
  public int calls() {
    return calls;
  }

  /** List the keys of the sites that it reached. */
  public Set<String> sites() {
    return visits.values().stream().flatMap(visit -> visit.ways.keySet().stream()).collect(toSet());
  }

  /** Take in an episode that ran between tests, and may be this one's set-up or clean-up. */
  void adopt(Episode episode, Visit visit) {
    visit.adopted = true;
    if (!visits.containsValue(visit)) {
      boolean clashes = episode.line().isEmpty() && visits.containsKey(episode);
      visits.putIfAbsent(clashes ? episode.apart() : episode, visit);
    }
  }

  public boolean hasOnlyPassed() {
    return outcomes.equals(Set.of(TestCase.Outcome.PASSED));
  }

  public boolean wasSkipped() {
    return outcomes.equals(Set.of(TestCase.Outcome.SKIPPED));
  }
}
