package dev.swaprace.internal.targets.suite;

import dev.swaprace.internal.model.call.Flag;
import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.fix.Language;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.model.Operation;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Cut the calls that one run of a test makes on a user's files into episodes. */
final class Episodes {
  private static final Pattern CONSTRUCTOR =
      Pattern.compile("<init>|(.*\\.)?__(post_)?init__|.*\\.(New|Open)\\w*|new");

  /** V8 names a constructor after its class. */
  private static final Pattern NODE_CONSTRUCTOR = Pattern.compile("(new )?\\p{Lu}\\w*");

  /** Hold what an episode has done so far. */
  private static final class Current {
    final Episode episode;
    final Frame entered;
    final Set<String> methods = new HashSet<>();
    final Set<String> lookedAtForLinks = new HashSet<>();
    final Set<String> tempDirectories = new HashSet<>();

    /** Maps each path that was opened through any link to the function that the test had called. */
    final Map<String, String> followed = new HashMap<>();

    /** The paths that were emptied through any link, by work that the test only waits for. */
    final Set<String> emptied = new HashSet<>();

    Site latest;
    boolean onlyChecks = true;
    boolean checkIsUnused;
    boolean paused;
    boolean testLookedElsewhere;
    int pauses;

    Current(Episode episode, Site first) {
      this.episode = episode;
      entered = entry(first);
      latest = first;
    }

    boolean isConstructor() {
      return (entered.language() == Language.NODE ? NODE_CONSTRUCTOR : CONSTRUCTOR)
          .matcher(entered.method())
          .matches();
    }

    /** An object may rely on its constructor's open, if that would have failed on a link. */
    boolean isCheckedBy(Request request) {
      return request.looksForLink()
          || (request.opens()
              && !request.follows(0)
              && !request.needsFreeName(0)
              && isConstructor());
    }

    /** Say whether it is a check on which this next call of the same code relies. */
    boolean guards(Request request, Frame entry) {
      boolean usesIt =
          lookedAtForLinks.contains(path(request))
              && !request.checks()
              && request.operation() != Operation.MKDIR
              && !request.flags().contains(Flag.DIRECTORY);
      // To call the constructor again makes another object, which relies on no check of this one's.
      boolean constructs =
          isConstructor()
              && !(entry.stableMethod().equals(entered.stableMethod())
                  && entry.line() == entered.line());
      // A generator goes on from where it was, and a new call would start at the same line.
      boolean resumes =
          checkIsUnused
              && entry.method().equals(entered.method())
              && (usesIt || (entry.language() != null && entry.line() != entered.line()));
      // A temp directory that outlives its call is attacked only in an episode that finds it made.
      if (!tempDirectories.isEmpty()
          && (!usesIt
              || tempDirectories.stream().anyMatch(made -> Paths.within(path(request), made)))) {
        return false;
      }
      // An assertion on an unchecked path could stop a planted link, which would then seem a race.
      return !lookedAtForLinks.isEmpty()
          && (usesIt || !testLookedElsewhere)
          && (constructs || onlyChecks || resumes)
          && entry.file().equals(entered.file());
    }

    /**
     * Say whether another function starts to guard a path that this episode has opened unguarded.
     * The link that the one follows would hide the other's race. With no test in sight, one call
     * may also verify what it has opened. But no check can guard a file that is emptied already.
     */
    boolean wouldHide(Request request, Maker maker) {
      if (!request.looksForLink()) {
        return false;
      }
      if (maker.isCalledByTest()) {
        String opener = followed.get(path(request));
        return opener != null && !opener.equals(function(entry(maker.site())));
      }
      Frame awaiting = maker.test();
      return (awaiting == null || !awaiting.label().equals(episode.line()))
          && lookedAtForLinks.isEmpty()
          && emptied.contains(path(request));
    }

    void noteOpen(Request open, Maker maker) {
      if (maker.isCalledByTest()) {
        followed.putIfAbsent(path(open), function(entry(maker.site())));
      } else if (open.flags().contains(Flag.TRUNCATE)) {
        emptied.add(path(open));
      }
    }

    /** Say whether one of some functions has given this episode's work to a thread. */
    boolean wasHandedOverBy(List<String> running) {
      return running.stream().anyMatch(each -> methods.contains(each + Frame.HANDED_OVER));
    }

    /** In Node, the line that awaits some work need not be the one that started it. */
    boolean mayBeAwaited(Frame test, List<String> running) {
      return test.awaits() && running.stream().anyMatch(methods::contains);
    }
  }

  private final Map<String, Integer> occurrences = new HashMap<>();
  private final Map<String, Site> checks = new HashMap<>();
  private @Nullable Current current;
  private String line = "";
  private List<Frame> inTest = List.of();
  private @Nullable Frame furthest;
  private final Map<Episode, Integer> knownPauses;

  /** Take how often some episodes are known to go on after a look by their test. */
  Episodes(Map<Episode, Integer> knownPauses) {
    this.knownPauses = knownPauses;
  }

  /** Put a stray call down to the production code that is at work, if any is. */
  Maker attribute(Maker maker) {
    Frame test = maker.test();
    if (maker.party() != Maker.Party.STRAY
        || current == null
        || current.paused
        || (test != null && !test.label().equals(line))) {
      return maker;
    }
    return new Maker(
        Maker.Party.PRODUCTION, StrayCalls.after(current.latest, maker.site()), List.of());
  }

  /**
   * Take the next call, once it is attributed, and give the episode that it falls in, if any.
   *
   * @param isNewInTemp whether it names something in the temp directory that lies in nothing made
   *     so far
   */
  @Nullable Episode next(Request request, Maker maker, boolean isNewInTemp) {
    if (maker.party() == Maker.Party.PRODUCTION) {
      current = ofProduction(request, maker);
      if (isNewInTemp && request.operation() == Operation.MKDIR) {
        current.tempDirectories.add(path(request));
      } else if (request.operation() == Operation.RMDIR) {
        current.tempDirectories.remove(path(request));
      }
    } else if (current != null && (maker.party() == Maker.Party.TEST || maker.test() != null)) {
      if (!request.destructive() && !current.lookedAtForLinks.isEmpty()) {
        current.testLookedElsewhere |= !current.lookedAtForLinks.contains(path(request));
        current.pauses += current.paused ? 0 : 1;
        current.paused = true;
      } else {
        current = null;
      }
    }
    return current == null ? null : current.episode;
  }

  private Current ofProduction(Request request, Maker maker) {
    Frame test = maker.test();
    Site site = maker.site();
    List<String> running =
        site.frames().stream()
            .filter(frame -> frame.owner() == null)
            .map(Frame::stableMethod)
            .toList();
    boolean movedOn = movesOn(maker);
    Current now = current;
    if (now != null && line.isEmpty() && now.wasHandedOverBy(running)) {
      goOnFor(maker);
    }
    if (now == null
        || now.paused
        || (test != null && !test.label().equals(line) && !now.mayBeAwaited(test, running))
        || isCalledAnew(maker.inTest())
        || movedOn
        || now.wouldHide(request, maker)) {
      line = test == null ? "" : test.label();
      inTest = maker.inTest();
      if (now == null || !(isKnownToGoOn(now, entry(site)) || now.guards(request, entry(site)))) {
        now = new Current(new Episode(line, occurrences.merge(line, 1, Integer::sum)), site);
      }
    }
    boolean looksForLink = now.isCheckedBy(request);
    if (looksForLink) {
      now.lookedAtForLinks.add(path(request));
      checks.put(path(request), site);
    }
    if (request.opens() && request.follows(0)) {
      now.noteOpen(request, maker);
    }
    now.checkIsUnused = looksForLink || (now.checkIsUnused && request.checks());
    now.onlyChecks &= request.checks();
    now.methods.addAll(running);
    now.latest = site;
    now.paused = false;
    return now;
  }

  /**
   * If the episode has begun on a thread, and no call has shown its line of the test yet, take that
   * of the next call.
   */
  void goOnFor(Maker next) {
    Frame test = next.test();
    if (line.isEmpty() && test != null) {
      line = test.label();
      inTest = next.inTest();
    }
  }

  /**
   * Learn how far the test has come, and say whether a thread now works for a later line of it. The
   * work of an earlier line may still go on beside the test, and begins no episode.
   */
  private boolean movesOn(Maker maker) {
    Frame started = maker.startedAt();
    Frame before = furthest;
    if (started == null) {
      furthest = maker.test() == null ? before : maker.test();
      return false;
    }
    if (before == null || !function(started).equals(function(before))) {
      furthest = started;
      return false;
    }
    boolean later = started.line() > before.line();
    furthest = later ? started : before;
    return later;
  }

  private static String function(Frame frame) {
    return frame.stableMethod().replace(Frame.HANDED_OVER, "");
  }

  /** Say whether the test has come back to the same helper of its own from another line. */
  private boolean isCalledAnew(List<Frame> now) {
    return IntStream.range(0, Math.min(inTest.size(), now.size()))
        .takeWhile(at -> !inTest.get(at).awaits() && !now.get(at).awaits())
        .filter(at -> now.get(at).owner() == Frame.Owner.TEST)
        .anyMatch(at -> !inTest.get(at).label().equals(now.get(at).label()));
  }

  /**
   * Code that resolves a link names other paths, and an attack must not cut an episode short so.
   */
  private boolean isKnownToGoOn(Current now, Frame entry) {
    return now.paused
        && now.pauses <= knownPauses.getOrDefault(now.episode, 0)
        && entry.file().equals(now.entered.file());
  }

  private static Frame entry(Site site) {
    return site.frames().get(site.frames().size() - 1);
  }

  private static String path(Request request) {
    return request.paths().get(0).path();
  }

  /** Find the check of this latest call's path, if only an earlier episode has made one. */
  @Nullable Site checkLeftBehind(Request request) {
    return current == null || request.checks() || current.lookedAtForLinks.contains(path(request))
        ? null
        : checks.get(path(request));
  }

  /** Give the line of the test that production code now works for. */
  String line() {
    return line;
  }

  /** Count how often the test has stepped into this episode to read a file. */
  int pauses() {
    return current == null ? 0 : current.pauses;
  }
}
