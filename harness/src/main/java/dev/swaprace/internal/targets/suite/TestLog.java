package dev.swaprace.internal.targets.suite;

import dev.swaprace.internal.model.call.Site;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** Hold what one test did when the suite ran as it is. */
public final class TestLog {
  /** Hold what an episode did: the ways in which it reached each site, by {@link Survey#key}. */
  public static final class Visit {
    public final Map<String, Set<String>> ways = new LinkedHashMap<>();

    /** Maps a site that uses a path to the check of it that an earlier episode made. */
    public final Map<String, Site> checksLeftBehind = new HashMap<>();

    public int calls;

    /** How often the test looks at a file before the episode's last call. */
    public int pauses;

    private String previous = "";
  }

  public final Map<Episode, Visit> visits = new LinkedHashMap<>();
  public final Set<TestCase.Outcome> outcomes = EnumSet.noneOf(TestCase.Outcome.class);
  public long millis;

  private final Episodes episodes = new Episodes();

  /** Take a call in a temp directory, and say whose it is. */
  Maker saw(Sighting call, Maker byStack) {
    Maker maker = episodes.attribute(byStack);
    Episode episode = episodes.next(call.request(), maker);
    if (episode != null && maker.party() == Maker.Party.PRODUCTION) {
      Visit visit = visits.computeIfAbsent(episode, unused -> new Visit());
      String site = Survey.key(maker.site());
      visit
          .ways
          .computeIfAbsent(site, unused -> new LinkedHashSet<>())
          .add(call.request().verb() + call.kinds().get(call.temporary()) + visit.previous);
      visit.previous = site;
      visit.calls++;
      Site check = episodes.checkLeftBehind(call.request());
      if (check != null) {
        visit.checksLeftBehind.putIfAbsent(site, check);
      }
      visit.pauses = episodes.pauses();
    }
    return maker;
  }

  /** Take in what was done just before or after the test, which may be its set-up or clean-up. */
  void adopt(TestLog between) {
    between.visits.forEach(visits::putIfAbsent);
  }
}
