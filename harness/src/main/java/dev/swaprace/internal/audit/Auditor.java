package dev.swaprace.internal.audit;

import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.options.RuleName;
import dev.swaprace.internal.model.report.Example;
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

/** Apply the audit rules to an endless stream of calls, in bounded memory. */
public final class Auditor {
  private static final int MAX_SITES = 5000;
  private static final int MAX_REMARKS = 20;
  private static final int PATH_MAX = 4096;

  private record Made(Request request, Caller.Audited caller)
      implements RuleMatcher.Audited<String> {
    @Override
    public Site site() {
      return caller.blamed();
    }

    @Override
    public Example.Event event(Example.Part part, String path) {
      return new Example.Event(part, request.verb(), path, caller.call(), "");
    }

    /**
     * The JDK checks before it deletes or copies. That is one call to its user, who can do nothing
     * about it.
     */
    @Override
    public boolean isOneCallWith(RuleMatcher.Audited<String> earlier) {
      return earlier instanceof Made other
          && !caller.position().isEmpty()
          && caller.position().equals(other.caller.position());
    }
  }

  private final RuleMatcher<String> rules = new RuleMatcher<>(true);
  private final Ancestors ancestors = new Ancestors();

  private final Map<String, FlaggedSite> sites = new LinkedHashMap<>();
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
   * Look at one call, and return the sites that it is the first of.
   *
   * @param process the caller's directory in {@code /proc}
   */
  public List<FlaggedSite> observe(Request request, String process, Caller caller) {
    if (caller instanceof Caller.Audited audited) {
      return observe(new Made(request, audited), process);
    }
    // Without the lock: these include class loaders, which hold locks of their own.
    leaveOut(((Caller.LeftOut) caller).whose());
    if (request.destructive() && request.operation() != Operation.OPEN) {
      ancestors.forgetSoon();
    }
    return List.of();
  }

  /** Say whether a call is on a watched path, and so worth its stack. Count it if it is not. */
  synchronized boolean admits(Request request, String process) {
    boolean watches =
        request.paths().stream()
            .anyMatch(
                path -> watched.covers(watched.absolute(path, process), request.destructive()));
    if (!watches) {
      leaveOut(watched.othersAre());
    }
    return watches;
  }

  private synchronized List<FlaggedSite> observe(Made made, String process) {
    Request request = made.request();
    Map<RuleName, FlaggedSite> flagged = new LinkedHashMap<>();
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
    return record(flagged.values(), made.caller());
  }

  private void judge(Made made, int index, String path, Map<RuleName, FlaggedSite> flagged) {
    Request request = made.request();
    for (FlaggedSite flag :
        rules.match(made, index, path, () -> ancestors.of(path, request.needsFreeName(index)))) {
      // A call with two paths is flagged once, by the more exposed.
      flagged.merge(
          flag.rule(),
          flag,
          (first, second) -> second.exposure().rank() < first.exposure().rank() ? second : first);
    }
    if (request.destructive() && request.operation() != Operation.OPEN) {
      ancestors.forget(path);
    }
  }

  private List<FlaggedSite> record(Collection<FlaggedSite> flagged, Caller.Audited caller) {
    List<FlaggedSite> fresh = new ArrayList<>();
    for (FlaggedSite flag : flagged) {
      String key = flag.key();
      FlaggedSite earlier = sites.get(key);
      if (earlier != null) {
        sites.put(key, earlier.plus(flag));
      } else if (sites.size() < MAX_SITES) {
        FlaggedSite whole = flag.calledBy(caller.callers().get());
        sites.put(key, whole);
        fresh.add(whole);
      } else {
        gap(
            "There are more than "
                + MAX_SITES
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
    return observations(List.copyOf(sites.values()));
  }

  /** Give the totals so far, with only these sites. */
  public synchronized Observations observations(List<FlaggedSite> some) {
    return new Observations(
        calls, new TreeMap<>(leftOut), some, List.copyOf(notes), List.copyOf(reasons));
  }
}
