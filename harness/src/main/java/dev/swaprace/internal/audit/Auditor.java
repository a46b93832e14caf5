package dev.swaprace.internal.audit;

import dev.swaprace.internal.call.Frame;
import dev.swaprace.internal.call.Request;
import dev.swaprace.internal.call.Site;
import dev.swaprace.internal.report.Example;
import dev.swaprace.model.Operation;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Apply the audit rules to an endless stream of calls, in bounded memory. */
public final class Auditor {
  private static final int MAX_SIGHTINGS = 5000;
  private static final int MAX_REMARKS = 20;
  private static final int PATH_MAX = 4096;

  private record Made(Request request, Caller.Audited caller) {
    Site site() {
      List<Frame> frames = caller.frames();
      return Site.of(request, frames.isEmpty() ? frames : List.of(frames.get(frames.size() - 1)));
    }

    Example.Event event(Example.Part part, String path) {
      return new Example.Event(
          part, request.verb(), path, new Site(site().label(), caller.frames()), "");
    }

    /**
     * The JDK checks before it deletes or copies. That is one call to its user, who can do nothing
     * about it.
     */
    boolean isOneCallWith(Made other) {
      return !caller.position().isEmpty() && caller.position().equals(other.caller.position());
    }
  }

  private record Checks(Made last, @Nullable Made earlier) {}

  private final List<AuditRule> rules = AuditRule.all();
  private final Ancestors ancestors = new Ancestors();
  private final Map<String, Checks> checks = new Recent<>();
  private final Map<String, Sighting> sightings = new LinkedHashMap<>();
  private final Map<String, Integer> leftOut = new ConcurrentHashMap<>();
  private final Set<String> notes = new LinkedHashSet<>();
  private final Set<String> reasons = new LinkedHashSet<>();
  private final Watched watched;
  private int calls;

  /** Take the absolute directories to watch; with none, watch all but the system's own. */
  public Auditor(List<String> watch) {
    watched = new Watched(watch);
  }

  /**
   * Look at one call, and return the sightings that it is the first of.
   *
   * @param process the caller's directory in {@code /proc}
   */
  public List<Sighting> observe(Request request, String process, Caller caller) {
    if (caller instanceof Caller.Audited audited) {
      return observe(new Made(request, audited), process);
    }
    // Without the lock: these include class loaders, which hold locks of their own.
    leaveOut(((Caller.LeftOut) caller).whose());
    return List.of();
  }

  private synchronized List<Sighting> observe(Made made, String process) {
    Request request = made.request();
    Map<String, Sighting> flagged = new LinkedHashMap<>();
    boolean covered = false;
    for (int index = 0; index < request.paths().size(); index++) {
      String path = watched.absolute(request.paths().get(index), process);
      if (path.length() <= 2 * PATH_MAX && watched.covers(path, request.destructive())) {
        covered = true;
        judge(made, index, path, flagged);
      }
    }
    if (request.operation() == Operation.CHDIR) {
      watched.forgetWorkingDirectory();
    }
    if (!covered) {
      leaveOut(watched.othersAre());
    } else if (request.operation() != Operation.EXEC || !flagged.isEmpty()) {
      // Starting the command is not something that the command did.
      calls = Observations.add(calls, 1);
    }
    return record(flagged.values());
  }

  private void judge(Made made, int index, String path, Map<String, Sighting> flagged) {
    Request request = made.request();
    Checks before = checks.remove(path);
    Made check =
        before == null
            ? null
            : made.isOneCallWith(before.last()) ? before.earlier() : before.last();
    if (request.checks()) {
      checks.put(path, new Checks(made, check));
      return;
    }
    for (AuditRule rule : rules) {
      if (rule.flags(request, index, check != null)) {
        Example.Event use = made.event(Example.Part.USE, path);
        List<Example.Event> timeline =
            rule.showsCheck() && check != null
                ? List.of(check.event(Example.Part.CHECK, path), use)
                : List.of(use);
        Sighting sighting =
            new Sighting(rule.name(), made.site(), 1, ancestors.above(path), timeline);
        Sighting otherPath = flagged.get(rule.name());
        if (otherPath == null
            || sighting.exposure().level().compareTo(otherPath.exposure().level()) < 0) {
          flagged.put(rule.name(), sighting);
        }
      }
    }
    if (request.destructive() && request.operation() != Operation.OPEN) {
      ancestors.forget(path);
    }
  }

  private List<Sighting> record(Collection<Sighting> flagged) {
    List<Sighting> fresh = new ArrayList<>();
    for (Sighting sighting : flagged) {
      String key = sighting.key();
      Sighting earlier = sightings.get(key);
      if (earlier != null) {
        sightings.put(key, earlier.plus(sighting));
      } else if (sightings.size() < MAX_SIGHTINGS) {
        sightings.put(key, sighting);
        fresh.add(sighting);
      } else {
        gap(
            "There are more than "
                + MAX_SIGHTINGS
                + " findings, and the rest were dropped. Watch fewer directories or packages.");
      }
    }
    return fresh;
  }

  private void leaveOut(String whose) {
    leftOut.merge(whose, 1, Observations::add);
  }

  /** Learn that calls may have gone unseen, with the remedy. */
  public synchronized void gap(String reason) {
    if (reasons.size() < MAX_REMARKS) {
      reasons.add(reason);
    }
  }

  public synchronized void note(String note) {
    if (notes.size() < MAX_REMARKS) {
      notes.add(note);
    }
  }

  public synchronized Observations observations() {
    return observations(List.copyOf(sightings.values()));
  }

  /** Give the totals so far, with only these sightings. */
  public synchronized Observations observations(List<Sighting> some) {
    return new Observations(
        calls, new TreeMap<>(leftOut), some, List.copyOf(notes), List.copyOf(reasons));
  }
}
