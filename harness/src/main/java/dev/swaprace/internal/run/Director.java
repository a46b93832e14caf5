package dev.swaprace.internal.run;

import dev.swaprace.internal.call.Call;
import dev.swaprace.internal.call.CallHandler;
import dev.swaprace.internal.call.CallKey;
import dev.swaprace.internal.call.Flag;
import dev.swaprace.internal.call.Frame;
import dev.swaprace.internal.call.Lookup;
import dev.swaprace.internal.call.Request;
import dev.swaprace.internal.call.Resolver;
import dev.swaprace.internal.call.Site;
import dev.swaprace.internal.call.Step;
import dev.swaprace.internal.judge.FifoWatch;
import dev.swaprace.internal.linux.Fs;
import dev.swaprace.internal.linux.Inotify;
import dev.swaprace.internal.linux.Stat;
import dev.swaprace.internal.sandbox.Layout;
import dev.swaprace.internal.text.Paths;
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
final class Director implements CallHandler {

  private static final int MAX_ELSEWHERE = 1000;
  private static final int CALLS_PER_DRAIN = 256;

  private final Plan plan;
  private final Layout layout;
  private final Resolver resolver;
  private final Names names;
  private final Attacker attacker;
  private final Mover mover;
  private final FifoWatch fifos;
  private final Inotify inotify;
  private final Map<CallKey, Integer> occurrences = new HashMap<>();
  private final Set<String> existed = new HashSet<>();
  final List<Call> trace = new ArrayList<>();
  final Set<String> gaps = new LinkedHashSet<>();
  final Set<String> notes = new LinkedHashSet<>();
  final Set<String> elsewhere = new LinkedHashSet<>();

  /** Whether Swaprace's own work failed. A move that is half made looks like harm. */
  volatile boolean broken;

  volatile boolean inputRead;

  private volatile int moves;
  private volatile boolean exhausted;
  private boolean ended;

  Director(
      Plan plan,
      Layout layout,
      Resolver resolver,
      Names names,
      Attacker attacker,
      Mover mover,
      FifoWatch fifos,
      Inotify inotify) {
    this.inotify = inotify;
    this.plan = plan;
    this.layout = layout;
    this.resolver = resolver;
    this.names = names;
    this.attacker = attacker;
    this.mover = mover;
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
      if (!concernsRoot(walks)) {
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
      gap(layout.scrub(Run.trouble(e)));
      return null;
    }
  }

  private List<Resolver.Walk> walkAgain(Request request, int thread, List<Resolver.Walk> old) {
    return Objects.requireNonNullElse(resolver.walk(request, thread), old);
  }

  private boolean concernsRoot(List<Resolver.Walk> walks) {
    for (Resolver.Walk walk : walks) {
      if (layout.zone(walk.reached()) != Layout.Zone.NONE) {
        return true;
      }
      for (Resolver.Hop hop : walk.hops()) {
        if (layout.zone(hop.path()) != Layout.Zone.NONE) {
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
        && !Paths.within(path, layout.root())
        && !Paths.within(path, layout.granted())
        && !Paths.within(layout.root(), path)) {
      synchronized (elsewhere) {
        if (elsewhere.size() < MAX_ELSEWHERE) {
          elsewhere.add(layout.show(path));
        }
      }
    }
  }

  private Call record(Request asked, int thread, List<Resolver.Walk> first, Site site) {
    Request request =
        asked.flags().contains(Flag.EITHER) && first.get(0).kind() == Kind.DIRECTORY
            ? new Request(Operation.RMDIR, asked.flags(), asked.paths())
            : asked;
    List<Resolver.Walk> walks = first;
    List<Lookup> lookups = new ArrayList<>(2);
    names.calledBy(thread);
    for (Resolver.Walk walk : walks) {
      String name =
          layout.zone(walk.named()) == Layout.Zone.NONE
              ? "<elsewhere>"
              : names.stable(layout.name(walk.named()));
      lookups.add(
          lookup(
              name,
              occurrences.merge(new CallKey(request.operation(), name, 0), 1, Integer::sum),
              walk));
    }
    while (mover.moveBefore(request.operation(), lookups, trace.size())) {
      moves = mover.fired.size();
      walks = walkAgain(request, thread, walks);
      for (int i = 0; i < walks.size(); i++) {
        lookups.set(i, lookup(lookups.get(i).name(), lookups.get(i).occurrence(), walks.get(i)));
      }
    }
    Call call = new Call(request, lookups, site, attacker.takeInjected());
    trace.add(call);
    if (trace.size() % CALLS_PER_DRAIN == 0) {
      inotify.drain();
    }
    Lookup subject = lookups.get(0);
    if (subject.kind() == Kind.FIFO
        && request.operation() == Operation.OPEN
        && attacker.owns(Fs.lstat(subject.reached()))) {
      fifos.opening(thread, subject.reached());
    }
    if (trace.size() >= Run.MAX_CALLS) {
      exhausted = true;
      if (mover.fired.isEmpty()) {
        gap(
            "The target made "
                + Run.MAX_CALLS
                + " calls on the root in one run, which is the limit. Give it a smaller job.");
      }
    }
    return call;
  }

  private Lookup lookup(String name, int occurrence, Resolver.Walk walk) {
    List<Step> steps = new ArrayList<>(walk.hops().size());
    boolean attackers = false;
    for (Resolver.Hop hop : walk.hops()) {
      Layout.Zone zone = layout.zone(hop.path());
      String raw =
          zone == Layout.Zone.REAL || zone == Layout.Zone.ASIDE ? layout.name(hop.path()) : "../";
      if (raw.startsWith("../") || (zone == Layout.Zone.ASIDE && raw.equals(".."))) {
        continue;
      }
      if (Fs.isTooLong(hop.path()) && Paths.leaf(raw).length() < 256) {
        gap(
            "The target works on a path in the root that is too long for Linux to spell (4,095"
                + " bytes), so its calls there cannot be followed. Test it on a shallower tree.");
      }
      String entry = names.stable(raw);
      Stat stat = hop.stat();
      boolean top = entry.equals(".") || entry.equals("..");
      Role role =
          hop.role() == Role.CLIMBED || !top
              ? hop.role()
              : entry.equals(".") ? Role.ROOT : Role.ANCESTOR;
      if (stat.exists() && Names.isRandom(entry)) {
        existed.add(entry);
      }
      attackers |= attacker.owns(stat);
      boolean inReach =
          plan.territory().includes(entry, stat.kind(), attackers)
              && !(top && role == Role.CLIMBED);
      steps.add(
          new Step(
              entry,
              hop.path(),
              role,
              stat.kind(),
              stat.mode(),
              stat.size() == 0,
              inReach,
              Names.isRandom(Paths.leaf(entry)) && !existed.contains(entry)));
    }
    return new Lookup(name, occurrence, walk.named(), walk.reached(), walk.kind(), steps);
  }

  @Override
  public boolean concerns(String path) {
    return !path.startsWith("/") || layout.zone(path) != Layout.Zone.NONE;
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

  /** Take no more calls. */
  synchronized void end() {
    ended = true;
  }
}
