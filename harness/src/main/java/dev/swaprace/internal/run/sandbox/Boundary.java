package dev.swaprace.internal.run.sandbox;

import static java.util.Objects.requireNonNull;

import dev.swaprace.internal.intercept.process.Confinement;
import dev.swaprace.internal.model.call.Flag;
import dev.swaprace.internal.model.call.PathArgument;
import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.call.Resolver;
import dev.swaprace.internal.model.note.Note;
import dev.swaprace.internal.system.linux.Errno;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.linux.Landlock;
import dev.swaprace.internal.system.linux.SystemException;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.model.Operation;
import java.io.File;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keep the runs of one sandbox from changing anything outside it. A move can send code down a
 * branch that no test takes, with real paths in hand, and a run can be killed before it has cleaned
 * up. Landlock forbids each such change. The interceptor forbids what Landlock does not see, and
 * leads the call to a private copy, so that the program goes on as it would have.
 *
 * <p>Until it is {@link #enforce}d it only learns what the clean runs change.
 */
public final class Boundary implements Confinement {
  private static final String TMP =
      Resolver.realPath(new File(System.getProperty("java.io.tmpdir", "/tmp")).getAbsolutePath());

  private final String sandbox;
  private final CleanChanges clean;
  private final PrivateCopy copy;
  private final Routes routes;

  /** Where this run was kept from the real thing: an entry, or the directory of a new name. */
  private final Set<String> places = new LinkedHashSet<>();

  private final Set<String> failures = new LinkedHashSet<>();
  private String refused = "";
  private String attempted = "";
  private volatile boolean inForce;
  private boolean lacksLandlock;
  private int programs;
  private boolean stale;
  private @Nullable Inputs inputs;
  private volatile boolean refusesSockets;
  private volatile boolean refusedSocket;
  private volatile boolean gaveSocket;

  Boundary(Layout layout, CleanChanges clean) {
    this.clean = clean;
    sandbox = layout.base();
    copy = new PrivateCopy(layout);
    routes = new Routes(sandbox, copy);
  }

  /**
   * Confine all later runs, and say whether this is news. Programs that are still running must then
   * be started anew, since Landlock binds them only as they start.
   */
  public boolean enforce() {
    boolean news = !inForce;
    inForce = true;
    return news;
  }

  @Override
  public boolean isInForce() {
    return inForce;
  }

  /**
   * Learn that a run starts. A server that lives on keeps its copy, as it would keep real files.
   */
  synchronized void nextRun() {
    places.clear();
    failures.clear();
    refused = "";
    attempted = "";
    stale = true;
    clean.nextRun();
  }

  /** Record what its programs read from now on. */
  public synchronized void recordIn(@Nullable Inputs record) {
    inputs = record;
  }

  /** Set the {@link Inputs#mark} of that record. */
  public synchronized void markInputs() {
    Optional.ofNullable(inputs).ifPresent(Inputs::mark);
  }

  /** Have that record {@link Inputs#keepAll}. */
  public synchronized void keepInputs() {
    Optional.ofNullable(inputs).ifPresent(Inputs::keepAll);
  }

  /** Say whether other sandboxes are at work, which a port or a database would be shared with. */
  public void refuseSharedSockets(boolean refuse) {
    refusesSockets = refuse;
    refusedSocket = false;
  }

  /** Say whether a program has wanted such a socket since then. */
  public boolean hasRefusedSocket() {
    return refusedSocket;
  }

  /** Say whether any program has ever had such a socket. */
  public boolean hasGivenSocket() {
    return gaveSocket;
  }

  @Override
  public boolean admitsSharedSocket() {
    if (refusesSockets) {
      refusedSocket = true;
    } else {
      gaveSocket = true;
    }
    return !refusesSockets;
  }

  private boolean isSharedSocket(Request request, int thread) {
    List<Resolver.Walk> walks = routes.walk(request, thread);
    return walks != null
        && !Paths.within(walks.get(0).reached(), sandbox)
        && Fs.lstat(walks.get(0).reached()).exists();
  }

  /** Forget what earlier runs changed, even if their program lives on. */
  public synchronized void discardChanges() {
    copy.discard();
    stale = false;
  }

  @Override
  public synchronized @Nullable Landlock enter() {
    if (programs == 0 && stale) {
      discardChanges();
    }
    lacksLandlock = inForce && !Landlock.isAvailable();
    Landlock rules = inForce && !lacksLandlock ? rules() : null;
    programs++;
    return rules;
  }

  private Landlock rules() {
    Landlock rules = new Landlock();
    try {
      rules.allow(sandbox, Landlock.ALL);
      rules.allow("/proc", Landlock.WRITE);
      Change.HARMLESS_DEVICES.forEach(device -> rules.allow(device, Landlock.WRITE));
      clean.allowIn(rules);
      return rules;
    } catch (SystemException e) {
      rules.close();
      throw e;
    }
  }

  @Override
  public synchronized void leave() {
    programs--;
  }

  @Override
  public synchronized Route route(Request request, int thread) {
    if (inputs != null) {
      inputs.saw(request, () -> routes.walk(request, thread));
    }
    if (request.operation() == Operation.CONNECT
        && isSharedSocket(request, thread)
        && !admitsSharedSocket()) {
      return new Fail(Errno.EACCES.number);
    }
    if (!request.destructive() && request.operation() != Operation.WATCH && copy.isEmpty()) {
      return Route.AS_IT_IS;
    }
    List<Resolver.Walk> walks = routes.walk(request, thread);
    if (walks == null) {
      return inForce && Request.setsAttributes(request.operation())
          ? new Fail(Errno.EBADF.number)
          : Route.AS_IT_IS;
    }
    return guarded(request, walks, () -> routes.of(request, walks, thread));
  }

  @Override
  public synchronized Route route(Operation operation, int thread, int descriptor) {
    String link =
        "/proc/" + thread + (descriptor == PathArgument.CWD ? "/cwd" : "/fd/" + descriptor);
    String held = Fs.readLink(link);
    if (held == null) {
      return inForce ? new Fail(Errno.EBADF.number) : Route.AS_IT_IS;
    }
    if (!held.startsWith("/") || Paths.within(held, sandbox) || Change.isNameless(held)) {
      return Route.AS_IT_IS;
    }
    Request request =
        new Request(
            operation, Set.of(Flag.NOFOLLOW), List.of(new PathArgument(PathArgument.CWD, held)));
    return guarded(
        request,
        requireNonNull(routes.walk(request, thread)),
        () ->
            descriptor == PathArgument.CWD && copy.holds(held)
                ? new Fail(Errno.EROFS.number)
                : routes.reopening(descriptor, held));
  }

  /** Copy what a call must not change, and only then ask for its route. */
  private Route guarded(Request request, List<Resolver.Walk> walks, Supplier<Route> route) {
    try {
      if (inForce && request.operation() == Operation.WATCH) {
        routes.prepareWatch(walks.get(0));
      }
      int errno = request.destructive() ? divert(request, walks) : 0;
      return errno == 0 ? route.get() : new Fail(errno);
    } catch (SystemException e) {
      failed(String.valueOf(e.getMessage()));
      return new Fail(Errno.EIO.number);
    }
  }

  private int divert(Request request, List<Resolver.Walk> walks) {
    Change change = Change.of(request, walks, sandbox);
    if (isFree(change, request, walks)
        || (clean.mayRepeat(change) && change.paths().stream().noneMatch(copy::holds))) {
      return 0;
    }
    attempted = change.paths().get(0);
    int errno = routes.obstacle(request, walks);
    if (errno != 0) {
      return errno;
    }
    // The copy is on the sandbox's device, but an attack must take the branch that its clean run
    // took.
    if (request.passesOn() && clean.changedRealFiles() && routes.crossesDevices(walks)) {
      return Errno.EXDEV.number;
    }
    for (String path : change.paths()) {
      if (!routes.canCopy(request.operation(), path)) {
        return refuse(path);
      }
    }
    change.paths().stream()
        .filter(path -> copy.isPartial(path) || !copy.holds(path))
        .forEach(this::keptFrom);
    routes.prepare(request, walks, change);
    return 0;
  }

  /** Say whether a change stays in the sandbox or is a clean run's, which is then learnt. */
  private boolean isFree(Change change, Request request, List<Resolver.Walk> walks) {
    if (!inForce && !change.paths().isEmpty() && routes.obstacle(request, walks) == 0) {
      clean.add(change);
    }
    return !inForce || change.paths().isEmpty();
  }

  /**
   * Give the errno for a call that a JVM's hooks show, where no interceptor can lead it to a copy;
   * or 0 to let it be made.
   */
  public int admit(Request request, int thread) {
    // This may be a thread that is loading a class, so it takes no lock for a mere read.
    if (!request.destructive()) {
      return 0;
    }
    synchronized (this) {
      List<Resolver.Walk> walks = routes.walk(request, thread);
      if (walks == null) {
        return 0;
      }
      Change change = Change.of(request, walks, sandbox);
      return isFree(change, request, walks)
              || routes.obstacle(request, walks) != 0
              || clean.mayMakeInPlace(change, TMP)
          ? 0
          : refuse(change.paths().get(0));
    }
  }

  private int refuse(String path) {
    refused = path;
    keptFrom(path);
    return Errno.EROFS.number;
  }

  private void keptFrom(String path) {
    places.add(Fs.lstat(path).exists() ? path : Paths.parent(path));
  }

  /** Follow a call's paths as its program sees them, or return null if that cannot be done. */
  public synchronized @Nullable List<Resolver.Walk> walk(Request request, int thread) {
    return routes.walk(request, thread);
  }

  /** Give the real path of what a program sees at a path in which no directory is a link. */
  public synchronized String stored(String path) {
    return copy.stored(path);
  }

  /** Have the programs of this run see nothing at some paths. The real entries stay. */
  public synchronized void hide(Collection<String> paths) {
    paths.stream()
        .map(path -> Paths.join(Resolver.realPath(Paths.parent(path)), Paths.leaf(path)))
        .filter(
            path ->
                Fs.lstat(path).exists()
                    && !Paths.within(path, sandbox)
                    && !Paths.within(sandbox, path))
        .forEach(copy::hide);
  }

  /**
   * Bring a directory into the sandbox, where moves can be made, and give its real path there.
   *
   * @param entries the paths in it that come along, each with all that it holds
   */
  public synchronized String expose(String directory, Collection<String> entries) {
    if (!Paths.within(directory, sandbox)) {
      copy.takeToAttack(directory);
      entries.forEach(copy::takeTree);
    }
    return copy.stored(directory);
  }

  @Override
  public String shown(String path) {
    return copy.shown(path);
  }

  @Override
  public synchronized void failed(String reason) {
    failures.add(reason);
  }

  /** List why this run did not go as it would have with the real files, each with its remedy. */
  public synchronized List<String> failures() {
    return List.copyOf(failures);
  }

  /** Give the last path that this run could not change even in a copy; or nothing. */
  public synchronized String refused() {
    return refused;
  }

  /** Give the last path outside the sandbox that this run tried to change; or nothing. */
  public synchronized String attempted() {
    return attempted;
  }

  /** List what is worth saying of the run that has ended. */
  public synchronized List<Note> notes(boolean attacked) {
    List<Note> notes = new ArrayList<>();
    if (!attacked) {
      clean.addUsual(places);
    }
    places.stream()
        .filter(clean::deservesNote)
        .findFirst()
        .ifPresent(
            place ->
                notes.add(
                    Note.Topic.REFUSED.note(
                        "Under attack, the target tried to change "
                            + place
                            + ", outside its sandbox. That was left as it is.")));
    if (lacksLandlock) {
      notes.add(
          Note.Topic.UNCONFINED.note(
              "The kernel did not confine the runs. " + Protection.NO_LANDLOCK));
    }
    return notes;
  }
}
