package dev.swaprace.internal.run;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.CallHandler;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.call.Flag;
import dev.swaprace.internal.model.call.Lookup;
import dev.swaprace.internal.model.call.Modes;
import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.call.Resolver;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.call.SiteSource;
import dev.swaprace.internal.model.note.Note;
import dev.swaprace.internal.run.sandbox.GroundWalks;
import dev.swaprace.internal.run.sandbox.Ownership;
import dev.swaprace.internal.run.sandbox.Territories;
import dev.swaprace.internal.run.sandbox.Territory;
import dev.swaprace.internal.run.watch.FifoWatch;
import dev.swaprace.internal.run.watch.TerritoryWatch;
import dev.swaprace.internal.system.linux.Errno;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.linux.Inotify;
import dev.swaprace.internal.system.linux.LongPaths;
import dev.swaprace.internal.system.linux.Stat;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Operation;
import dev.swaprace.model.Reach;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turn a target's requests into the trace of one run, and have each move made on cue. */
final class CallRecorder implements CallHandler {

  /**
   * Hold what the recorder saw.
   *
   * @param silentUses for each inode, the inotify events that its mappings and passed descriptors
   *     stand for
   * @param broken whether Swaprace's own work failed. A move that is half made looks like harm
   */
  record Recording(
      List<Call> trace,
      List<String> gaps,
      List<Note> notes,
      Map<String, Integer> createdWith,
      Map<Long, Integer> silentUses,
      boolean broken,
      boolean inputRead) {}

  private static final int CALLS_PER_DRAIN = 256;

  private static final Site UNREAD = new Site("", List.of());

  private final Plan plan;
  private final KnownSites sites;
  private final Territories territories;
  private final GroundWalks resolver;
  private final Lookups lookups;
  private final Ownership ownership;
  private final Runnable guardOutside;
  private final String parent;
  private final String outside;
  final Elsewhere elsewhere;
  private final ScheduleFollower follower;
  private final FifoWatch fifos;
  private final TerritoryWatch watch;
  private final Inotify inotify;
  private final Map<String, Integer> createdWith = new HashMap<>();
  private final Map<Long, Integer> silentUses = new HashMap<>();
  private final Map<String, Call> latestOpen = new HashMap<>();
  private volatile @Nullable OpenDecoys openDecoys;
  private final boolean otherUser;
  private final List<Call> trace = new ArrayList<>();
  private final Set<String> gaps = new LinkedHashSet<>();
  private final Set<Note> notes = new LinkedHashSet<>();

  private volatile boolean broken;
  private volatile boolean inputRead;

  private volatile int moves;
  private volatile boolean exhausted;
  private volatile boolean boundByModes;
  private volatile boolean movedLate;
  private boolean ended;

  /** Take a way to make and watch {@code {outside}}, which few runs need. */
  CallRecorder(
      Plan plan,
      Territories territories,
      GroundWalks resolver,
      Names names,
      Ownership ownership,
      ScheduleFollower follower,
      FifoWatch fifos,
      TerritoryWatch watch,
      Inotify inotify,
      Runnable guardOutside) {
    this.inotify = inotify;
    this.plan = plan;
    sites = new KnownSites(plan.purpose() == Plan.Purpose.ATTACK ? plan.sites() : Map.of());
    this.territories = territories;
    this.resolver = resolver;
    this.ownership = ownership;
    this.guardOutside = guardOutside;
    parent = territories.layout().parent();
    outside = territories.layout().outside();
    lookups = new Lookups(territories, ownership, names, new Occurrences(plan), this::gap);
    elsewhere = new Elsewhere(territories);
    otherUser =
        plan.schedule().actions().stream()
            .anyMatch(action -> territories.mayHaveOtherUser(action.entry()));
    this.follower = follower;
    this.fifos = fifos;
    this.watch = watch;
  }

  @Override
  public @Nullable Call before(Request request, int thread, SiteSource source) {
    try {
      // Calls elsewhere take no lock: their thread may hold a class loader's, which this code may
      // need.
      int movesSeen = moves;
      List<Resolver.Walk> walks = resolver.walk(request, thread);
      if (walks == null) {
        return null;
      }
      if (isExchangeInwards(request, walks)) {
        return before(request.reversed(), thread, source);
      }
      if (request.destructive()) {
        elsewhere.changed(
            request.operation(),
            walks.get(walks.size() - 1).reached(),
            plan.purpose() == Plan.Purpose.CLEAN);
      }
      if (!concernsTerritory(walks)) {
        return null;
      }
      Site site = source.isCostly() ? UNREAD : source.read();
      synchronized (this) {
        if (ended || exhausted) {
          return null;
        }
        boolean nearOutside = nearsOutside(request, walks);
        if (nearOutside) {
          guardOutside.run();
        }
        return record(
            request,
            thread,
            movesSeen == moves && !nearOutside ? walks : walkAgain(request, thread, walks),
            site,
            source);
      }
    } catch (RuntimeException | OutOfMemoryError e) {
      broken = true;
      exhausted = true;
      gap(territories.layout().scrub(Trouble.describe(e)));
      return null;
    }
  }

  /** An exchange is the same either way round, and what matters is that it takes an entry out. */
  private boolean isExchangeInwards(Request request, List<Resolver.Walk> walks) {
    return request.flags().contains(Flag.EXCHANGE)
        && walks.size() == 2
        && !concernsTerritory(walks.subList(0, 1))
        && concernsTerritory(walks.subList(1, 2));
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

  private boolean nearsOutside(Request request, List<Resolver.Walk> walks) {
    for (Resolver.Walk walk : walks) {
      if (request.opens()
          && walk.kind() != Kind.MISSING
          && Paths.within(walk.reached(), parent)
          && territories.zone(walk.reached()) == Territories.Zone.REAL
          && territories.around(walk.reached()) == null) {
        return true;
      }
      // From a place that cannot be followed, the target can get anywhere unseen.
      if (Paths.within(walk.reached(), outside)
          || !LongPaths.canFollow(walk.reached())
          || walk.hops().stream().anyMatch(hop -> hop.path().equals(outside))) {
        return true;
      }
    }
    return false;
  }

  private Call record(
      Request asked, int thread, List<Resolver.Walk> walks, Site site, SiteSource source) {
    Request request =
        asked.flags().contains(Flag.EITHER) && walks.get(0).kind() == Kind.DIRECTORY
            ? new Request(Operation.RMDIR, asked.flags(), asked.paths(), asked.mode(), asked.bits())
            : asked;

    ownership.expect(request, walks);
    List<Lookup> found = lookups.of(request, walks, thread);
    List<Resolver.Walk> latest = new ArrayList<>(walks);
    int errno =
        follower.moveBefore(
            request.operation(),
            found,
            trace.size(),
            () -> {
              moves = follower.fired().size();
              movedLate |= isLatestMoveLate(found);
              Collections.copy(latest, walkAgain(request, thread, walks));
              lookups.update(found, request, latest, thread);
            });
    boolean forbidden =
        (boundByModes || plan.purpose() == Plan.Purpose.CLEAN) && isForbidden(request, latest);
    if (errno == 0 && forbidden && boundByModes) {
      errno = Errno.EACCES.number;
    }
    Call call =
        new Call(request, found, site, errno != 0 ? errno : ownership.admit(request, found));
    call = source.isCostly() ? call.at(sites.of(call, source)) : call;
    if (plan.purpose() == Plan.Purpose.CLEAN) {
      if (forbidden) {
        call.markForbidden();
      }
      noteBirth(call, thread);
      if (request.operation() == Operation.OPEN) {
        latestOpen.put(call.subject().reached(), call);
        if (call.subject().kind() == Kind.DIRECTORY) {
          watch.beforeItIsOpened(call.subject().reached());
        }
      } else if (request.operation() == Operation.UNLINK
          || request.operation() == Operation.RENAME) {
        watch.beforeItGoes(found.get(0).reached());
      }
    }
    OpenDecoys decoys = openDecoys;
    if (decoys != null) {
      decoys.before(call, trace.size(), thread);
    }
    trace.add(call);
    if (trace.size() % CALLS_PER_DRAIN == 0) {
      inotify.drain();
    }
    Lookup subject = found.get(0);
    if (subject.kind() == Kind.FIFO
        && request.operation() == Operation.OPEN
        && ownership.isAttackers(Fs.lstat(subject.reached()))) {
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

  private boolean isLatestMoveLate(List<Lookup> found) {
    EntryName entry = moves == 0 ? null : follower.fired().get(moves - 1).action().entry();
    return found.stream()
        .flatMap(lookup -> lookup.steps().stream())
        .anyMatch(step -> step.entry().equals(entry) && ownership.liesInClosed(step.path()));
  }

  /** Say whether a move was made in a directory that the target had taken over and closed. */
  boolean movedLate() {
    return movedLate;
  }

  /** A decoy stands for any file of the victim's, so its mode spares root no harm. */
  private boolean isForbidden(Request request, List<Resolver.Walk> walks) {
    for (int index = 0; index < walks.size(); index++) {
      Territories.Zone zone = territories.zone(walks.get(index).reached());
      if ((zone == Territories.Zone.REAL || zone == Territories.Zone.ASIDE)
          && Modes.forbid(request, walks, index)) {
        return true;
      }
    }
    return false;
  }

  void watchCloses() {
    openDecoys = new OpenDecoys();
  }

  void bindByModes() {
    boundByModes = true;
  }

  boolean isBoundByModes() {
    return boundByModes;
  }

  /** A mode can be changed on the descriptor before any later call shows it. */
  private void noteBirth(Call call, int thread) {
    Lookup made = call.subject();
    Territory territory = territories.around(made.reached());
    boolean takesMode = call.operation() == Operation.OPEN || call.operation() == Operation.MKDIR;
    if (takesMode
        && made.kind() == Kind.MISSING
        && !call.failed()
        && territory != null
        && territory.reach() == Reach.STICKY) {
      String umask = Fs.status(Integer.toString(thread), "Umask");
      createdWith.merge(
          made.reached(),
          umask.isEmpty() ? 0 : call.request().mode() & ~Integer.parseInt(umask, 8),
          (a, b) -> a | b);
    }
  }

  @Override
  public boolean watchesDescriptors() {
    return plan.purpose() == Plan.Purpose.CLEAN;
  }

  @Override
  public synchronized void usedDescriptor(String path) {
    Optional.ofNullable(latestOpen.get(path)).ifPresent(Call::usedDescriptor);
  }

  @Override
  public void maps(String descriptor) {
    usesSilently(descriptor, Inotify.ACCESS);
  }

  @Override
  public void givesAway(String descriptor, boolean writable) {
    if (usesSilently(descriptor, writable ? Inotify.MODIFY : Inotify.ACCESS)) {
      note(
          "The target passes a descriptor to a process that it did not start. That counts as a"
              + " write if the file is open for writing, and else as a read.");
    }
  }

  /**
   * Keep a use that gives no event, and say whether it is of a decoy or a file of the attacker's.
   */
  private boolean usesSilently(String descriptor, int event) {
    String path = Fs.readLink(descriptor);
    Territories.Zone zone = path == null ? Territories.Zone.NONE : territories.zone(path);
    if (zone == Territories.Zone.NONE) {
      return false;
    }
    Stat file = Fs.stat(descriptor);
    synchronized (this) {
      boolean judged = !ended && (zone == Territories.Zone.OUTSIDE || ownership.isAttackers(file));
      if (judged) {
        silentUses.merge(file.inode(), event, (a, b) -> a | b);
      }
      return judged;
    }
  }

  @Override
  public synchronized int changesRights(String descriptor, boolean newOwner) {
    String path = ended ? null : Fs.readLink(descriptor);
    return path == null ? 0 : ownership.admitChangeOfRights(path, Fs.stat(descriptor), newOwner);
  }

  @Override
  public boolean allowsPreload() {
    return plan.preloads();
  }

  @Override
  public boolean hasOtherUser() {
    return otherUser;
  }

  @Override
  public boolean isOtherUsers(long device, long inode) {
    return ownership.isOtherUsers(device, inode);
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
  public synchronized void note(Note note) {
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
    return new Recording(
        trace, List.copyOf(gaps), List.copyOf(notes), createdWith, silentUses, broken, inputRead);
  }
}
