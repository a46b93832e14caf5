package dev.swaprace.internal.run;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.CallHandler;
import dev.swaprace.internal.model.call.CallKey;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.call.Flag;
import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.Lookup;
import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.call.Resolver;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.call.Step;
import dev.swaprace.internal.run.sandbox.Territories;
import dev.swaprace.internal.run.watch.FifoWatch;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.linux.Inotify;
import dev.swaprace.internal.system.linux.Stat;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Operation;
import dev.swaprace.model.Role;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Turn a target's requests into the trace of one run, and have each move made on cue. */
final class CallRecorder implements CallHandler {

  /**
   * Hold what the recorder saw.
   *
   * @param broken whether Swaprace's own work failed. A move that is half made looks like harm
   */
  record Recording(
      List<Call> trace,
      List<String> gaps,
      List<String> notes,
      List<String> elsewhere,
      boolean broken,
      boolean inputRead) {}

  private static final int MAX_ELSEWHERE = 1000;
  private static final int CALLS_PER_DRAIN = 256;

  private final Plan plan;
  private final Territories territories;
  private final Resolver resolver;
  private final Names names;
  private final EntryChanger changer;
  private final ScheduleFollower follower;
  private final FifoWatch fifos;
  private final Inotify inotify;
  private final Map<CallKey, Integer> occurrences = new HashMap<>();
  private final Set<EntryName> existed = new HashSet<>();
  private final List<Call> trace = new ArrayList<>();
  private final Set<String> gaps = new LinkedHashSet<>();
  private final Set<String> notes = new LinkedHashSet<>();
  private final Set<String> elsewhere = new LinkedHashSet<>();
  private volatile boolean broken;
  private volatile boolean inputRead;

  private volatile int moves;
  private volatile boolean exhausted;
  private boolean ended;

  CallRecorder(
      Plan plan,
      Territories territories,
      Resolver resolver,
      Names names,
      EntryChanger changer,
      ScheduleFollower follower,
      FifoWatch fifos,
      Inotify inotify) {
    this.inotify = inotify;
    this.plan = plan;
    this.territories = territories;
    this.resolver = resolver;
    this.names = names;
    this.changer = changer;
    this.follower = follower;
    this.fifos = fifos;
  }

  @Override
  public @Nullable Call before(Request request, int thread, IntFunction<List<Frame>> frames) {
    try {
      // Calls elsewhere take no lock: their thread may hold a class loader's, which this code may
      // need.
      int movesSeen = moves;
      List<Resolver.Walk> walks = resolver.walk(request, thread);
      if (walks == null) {
        return null;
      }
      if (request.destructive() && plan.purpose() == Plan.Purpose.CLEAN) {
        noteElsewhere(walks);
      }
      if (!concernsTerritory(walks)) {
        return null;
      }
      Site site = Site.of(request, frames.apply(plan.purpose() == Plan.Purpose.ATTACK ? 1 : 6));
      synchronized (this) {
        return ended || exhausted
            ? null
            : record(
                request,
                thread,
                movesSeen == moves ? walks : walkAgain(request, thread, walks),
                site);
      }
    } catch (RuntimeException | OutOfMemoryError e) {
      broken = true;
      exhausted = true;
      gap(territories.layout().scrub(Trouble.describe(e)));
      return null;
    }
  }

  private List<Resolver.Walk> walkAgain(Request request, int thread, List<Resolver.Walk> old) {
    return Objects.requireNonNullElse(resolver.walk(request, thread), old);
  }

  private boolean concernsTerritory(List<Resolver.Walk> walks) {
    for (Resolver.Walk walk : walks) {
      if (territories.zone(walk.reached()) != Territories.Zone.NONE) {
        return true;
      }
      for (Resolver.Hop hop : walk.hops()) {
        if (territories.zone(hop.path()) != Territories.Zone.NONE) {
          return true;
        }
      }
    }
    return false;
  }

  private void noteElsewhere(List<Resolver.Walk> walks) {
    String path = walks.get(walks.size() - 1).reached();
    boolean device =
        Paths.within(path, "/proc")
            || (Paths.within(path, "/dev") && !Paths.within(path, "/dev/shm"));
    if (!device
        && territories.around(path) == null
        && !Paths.within(path, territories.layout().granted())
        && !Paths.within(territories.layout().root(), path)) {
      synchronized (elsewhere) {
        if (elsewhere.size() < MAX_ELSEWHERE) {
          elsewhere.add(territories.show(path));
        }
      }
    }
  }

  private Call record(Request asked, int thread, List<Resolver.Walk> walks, Site site) {
    Request request =
        asked.flags().contains(Flag.EITHER) && walks.get(0).kind() == Kind.DIRECTORY
            ? new Request(Operation.RMDIR, asked.flags(), asked.paths())
            : asked;

    List<Lookup> lookups = new ArrayList<>(2);

    for (Resolver.Walk walk : walks) {
      EntryName name = names.stable(territories.name(walk.named()), thread);
      lookups.add(
          lookup(
              name,
              occurrences.merge(new CallKey(request.operation(), name, 0), 1, Integer::sum),
              walk,
              thread));
    }
    int errno =
        follower.moveBefore(
            request.operation(),
            lookups,
            trace.size(),
            () -> {
              moves = follower.fired().size();
              List<Resolver.Walk> now = walkAgain(request, thread, walks);
              for (int i = 0; i < now.size(); i++) {
                lookups.set(
                    i,
                    lookup(lookups.get(i).name(), lookups.get(i).occurrence(), now.get(i), thread));
              }
            });
    Call call = new Call(request, lookups, site, errno);
    trace.add(call);
    if (trace.size() % CALLS_PER_DRAIN == 0) {
      inotify.drain();
    }
    Lookup subject = lookups.get(0);
    if (subject.kind() == Kind.FIFO
        && request.operation() == Operation.OPEN
        && changer.owns(Fs.lstat(subject.reached()))) {
      fifos.opening(thread, subject.reached());
    }
    if (trace.size() >= RunResult.MAX_CALLS) {
      exhausted = true;
      if (follower.fired().isEmpty()) {
        gap(
            "The target made "
                + RunResult.MAX_CALLS
                + " calls on the root in one run, which is the limit. Give it a smaller job.");
      }
    }
    return call;
  }

  private Lookup lookup(EntryName name, int occurrence, Resolver.Walk walk, int thread) {
    List<Step> steps = new ArrayList<>(walk.hops().size());
    boolean attackers = false;
    for (Resolver.Hop hop : walk.hops()) {
      Territories.Zone zone = territories.zone(hop.path());
      if (zone != Territories.Zone.REAL && zone != Territories.Zone.ASIDE) {
        continue;
      }
      EntryName raw = territories.name(hop.path());
      if (raw.isBesideRoot() || (zone == Territories.Zone.ASIDE && raw.isAncestor())) {
        continue;
      }
      if (Fs.isTooLong(hop.path()) && raw.leaf().length() < 256) {
        gap(
            "The target works on a path in the root that is too long for Linux to spell (4,095"
                + " bytes), so its calls there cannot be followed. Test it on a shallower tree.");
      }
      EntryName entry = names.stable(raw, thread);
      Stat stat = hop.stat();
      boolean top = entry.isTop() || entry.isAncestor();
      Role role =
          hop.role() == Role.CLIMBED || !top
              ? hop.role()
              : entry.isTop() ? Role.ROOT : Role.ANCESTOR;
      if (stat.exists() && Names.isRandom(entry.text())) {
        existed.add(entry);
      }
      attackers |= changer.owns(stat);
      boolean inReach =
          territories.includes(entry, stat.kind(), attackers) && !(top && role == Role.CLIMBED);
      steps.add(
          new Step(
              entry,
              hop.path(),
              role,
              stat.kind(),
              stat.mode(),
              stat.size() == 0,
              inReach,
              Names.isRandom(entry.leaf()) && !existed.contains(entry)));
    }
    return new Lookup(name, occurrence, walk.named(), walk.reached(), walk.kind(), steps);
  }

  @Override
  public boolean concerns(String path) {
    return !path.startsWith("/") || territories.zone(path) != Territories.Zone.NONE;
  }

  @Override
  public synchronized void gap(String reason) {
    if (!ended) {
      gaps.add(reason);
    }
  }

  @Override
  public synchronized void note(String note) {
    if (!ended) {
      notes.add(note);
    }
  }

  @Override
  public boolean watchesInput() {
    return plan.watchInput();
  }

  @Override
  public void inputRead() {
    inputRead = true;
  }

  @Override
  public boolean exhausted() {
    return exhausted;
  }

  /** Do something while no call is being recorded. */
  synchronized void betweenCalls(Runnable work) {
    work.run();
    moves = follower.fired().size();
  }

  /** Take no more calls, and hand over what was seen. */
  synchronized Recording end() {
    ended = true;
    synchronized (elsewhere) {
      return new Recording(
          trace, List.copyOf(gaps), List.copyOf(notes), List.copyOf(elsewhere), broken, inputRead);
    }
  }
}
