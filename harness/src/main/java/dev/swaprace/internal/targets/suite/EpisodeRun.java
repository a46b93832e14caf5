package dev.swaprace.internal.targets.suite;

import static java.util.Objects.requireNonNull;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.CallHandler;
import dev.swaprace.internal.model.call.Forwarding;
import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.call.SiteSource;
import dev.swaprace.internal.model.fix.Language;
import dev.swaprace.internal.model.note.Note;
import dev.swaprace.internal.run.Ending;
import dev.swaprace.internal.run.Run;
import dev.swaprace.internal.run.Target;
import dev.swaprace.internal.run.sandbox.Lane;
import dev.swaprace.internal.run.sandbox.Territories;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.internal.targets.runner.TestCase;
import dev.swaprace.internal.targets.runner.TestRunner;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Follow one run of a test, and race one episode of it. Before and after that, nothing is moved.
 */
public final class EpisodeRun extends Forwarding implements Target {
  /**
   * Name the episode to race.
   *
   * @param visit what it did in the suite's own run
   * @param sequels the keys of the sites at which its clean runs have begun the next episode
   * @param sequelLines the lines of the test at which they have done so
   */
  public record Wanted(
      TestCase test,
      Span span,
      TestLog.Visit visit,
      Remains remains,
      Polling polling,
      Set<String> sequels,
      Set<String> sequelLines) {}

  private final Run run;
  private final TestCase test;
  private final Wanted wanted;
  private final Visited known;
  private final ProjectCode code;
  private final TestRunner runner;
  private final Duration timeout;
  private final Tail tail;
  private final Sightings sightings;
  private final UserFiles files;
  private final SetUp setUp;
  private final Polling.Watch polling;
  private final Episodes episodes;
  private final SoughtSites sought;
  private final Objections objections;
  private final Visited visited = new Visited();
  private final Set<Site> bystanders = new HashSet<>();
  private final Set<String> lines = new HashSet<>();
  private final Set<String> sources = new HashSet<>();
  private final Map<String, SiteReach> reaches = new HashMap<>();
  private @Nullable Grounds grounds;
  private @Nullable ChosenNames names;
  private volatile boolean open;
  private boolean over;

  private @Nullable RuntimeException trouble;

  /** Take what an earlier run of the episode has {@link #visited}. */
  public EpisodeRun(
      Run run,
      Wanted wanted,
      Visited known,
      ProjectCode code,
      TestRunner runner,
      Duration timeout,
      Tail tail) {
    this.run = run;
    test = wanted.test();
    this.wanted = wanted;
    polling = wanted.polling().new Watch(run.isClean());
    episodes = new Episodes(Map.of(wanted.span().episode(), wanted.span().pauses()));
    sought = new SoughtSites(wanted.span().episode(), wanted.visit().ways.keySet());
    objections = new Objections(code.spies, test.process().adapter().language());
    this.known = known;
    this.code = code;
    this.runner = runner;
    this.timeout = timeout;
    this.tail = tail;
    sightings = new Sightings(code, run.lane());
    files = new UserFiles(code);
    setUp = new SetUp(run.lane().layout().tmp(), test.process().adapter());
  }

  @Override
  protected CallHandler next() {
    return run.handler();
  }

  @Override
  public Language language() {
    return test.process().adapter().language();
  }

  /** Run the test, and return how it ended. */
  @Override
  public Ending execute(Lane lane, CallHandler handler) {

    Ending end;
    try {
      end = runner.runConfined(test, wanted.remains().paths(), lane, handler, timeout);
      noteWait(end);
    } finally {
      close();
    }
    if (trouble != null) {
      throw trouble;
    }
    end = afterWaiting(end);
    run.ended(
        run.isClean() ? withoutLines(end) : asEpisode(end),
        runner.host(),
        site -> !bystanders.contains(site));
    return end;
  }

  private synchronized void noteWait(Ending end) {
    polling
        .line()
        .filter(any -> end.status() == Ending.Status.TIMED_OUT)
        .ifPresent(
            line ->
                note(
                    Note.Topic.WAITING.note(
                        "Under attack, "
                            + line
                            + " was still trying again at the time-out. If it gives up later and"
                            + " does something else, raise --timeout to race that.")));
  }

  private synchronized Ending afterWaiting(Ending end) {
    if (tail.isSkipped()) {
      return Ending.exited(0, 0, "");
    }
    polling.ended(end.status() == Ending.Status.TIMED_OUT);
    return polling.isStuck() ? Ending.timedOut("waited without end", "") : end;
  }

  @Override
  public void standsStill() {
    polling.stoodStill();
  }

  @Override
  public boolean exhausted() {
    return tail.isSkipped() || polling.findsItStuck() || super.exhausted();
  }

  /** The lines that a failure came through are no part of a message. */
  private static Ending withoutLines(Ending end) {
    return new Ending(
        end.status(),
        end.exitCode(),
        end.thrown(),
        end.detail().lines().findFirst().orElse(""),
        end.output());
  }

  /**
   * That a test fails under attack means nothing. Only a failure that production code throws
   * through the episode's own lines is a refusal. An assertion on its result may stand on the same
   * line.
   */
  private Ending asEpisode(Ending end) {
    boolean refused =
        end.status() == Ending.Status.TIMED_OUT
            || (!end.succeeded()
                && (lines.contains("") || (isNamedIn(end, lines) && isNamedIn(end, sources))));
    return refused && objections.explain(end, sources)
        ? new Ending(Ending.Status.STOPPED_BY_TEST, 1, null, "was stopped by its test", "")
        : Ending.exited(refused ? 1 : 0, 0, "");
  }

  private static boolean isNamedIn(Ending failure, Set<String> places) {
    return places.stream()
        .anyMatch(
            place ->
                Pattern.compile("\\b" + Pattern.quote(place) + "\\b")
                    .matcher(failure.detail())
                    .find());
  }

  /**
   * Map the sites of production code that a clean run of the episode reached, by {@link
   * Survey#key}.
   */
  public synchronized Map<String, SiteReach> reaches() {
    return Map.copyOf(reaches);
  }

  /** Give the episode in which a clean run reached the wanted sites, if that was another. */
  public synchronized Optional<Span> elsewhere() {
    return sought.elsewhere();
  }

  /** Say whether a clean run has reached none of the wanted sites, in any episode. */
  public synchronized boolean hasFoundNothing() {
    return sought.isEmpty();
  }

  /** Say where a clean run of the episode worked, outside what its test had made. */
  public synchronized Visited visited() {
    return visited;
  }

  @Override
  public synchronized @Nullable Call before(Request request, int thread, SiteSource source) {
    polling.saw(request, source, over || (open && run.hasMadeAllMoves()));
    boolean seeks = run.isClean() && sought.areMissing();
    Sighting seen =
        over && !seeks && !tail.isAwaited() ? null : sightings.of(request, thread, source);
    if (seen == null) {
      if (open && Objections.readsPathOfDescriptor(request)) {
        objections.saw(request, code.makerOf(source.read(), test.file()));
      }
      return besideEpisode(request, thread, source);
    }
    Maker byStack = code.makerOf(seen.site(), test.file());
    if (open) {
      objections.saw(request, byStack);
    }
    boolean isNewInTemp =
        seen.temporary() >= 0 && files.madeAround(seen.paths().get(seen.last())) == null;
    UserFiles.Place place = files.placeOf(seen, byStack);
    if (place == UserFiles.Place.NONE && seen.paths().stream().noneMatch(this::isMovedTo)) {
      return isTestsOwnLook(seen, byStack) ? null : besideEpisode(request, thread, source);
    }
    Maker maker = episodes.attribute(goesOnInDecoy(seen, byStack) ? byStack.asStray() : byStack);
    if (isFallback(maker)) {
      episodes.goOnFor(maker);
    }
    Episode episode = episodes.next(request, maker, isNewInTemp);
    if (seeks && episode != null && maker.party() == Maker.Party.PRODUCTION) {
      sought.saw(new Span(episode, episodes.pauses()), Survey.key(maker.site()));
    }
    boolean isWanted = wanted.span().episode().equals(episode) && !hasRunOn();
    if (over || !isWanted || episodes.pauses() > wanted.span().pauses()) {
      if (open) {
        if (run.isClean()) {
          noteSequel(maker);
        }
        close();
      } else if (!over) {
        setUp.saw(seen, maker);
      }
      if (over && episode != null && !isWanted) {
        tail.saw(episode, maker.test());
      }
      return null;
    }
    if (!open) {
      tail.episodeCalledFrom(maker.test());
      begin(seen, thread);
    }
    lines.add(episodes.line());
    objections.goesOn(maker);
    maker.site().frames().stream()
        .filter(frame -> maker.party() == Maker.Party.PRODUCTION && frame.owner() == null)
        .forEach(frame -> sources.add(Paths.leaf(frame.file())));
    if (maker.party() == Maker.Party.PRODUCTION && !over) {
      guarded(() -> requireNonNull(names).giveMadeUp(seen, maker.site()));
    }
    Call call = over ? null : super.before(request, thread, maker::site);
    Optional.ofNullable(call).ifPresent(polling::wasAttacked);
    if (maker.party() != Maker.Party.PRODUCTION) {
      bystanders.add(maker.site());
      Optional.ofNullable(call).ifPresent(Call::markBystanders);
    } else if (run.isClean() && !over) {
      learn(seen, place, Survey.key(maker.site()), call);
      visited.chosenByTest.addAll(requireNonNull(names).fixedIn(seen, maker.site()));
      names.takenByTest(seen, maker.site()).ifPresent(this::noteTaken);
    }
    return call;
  }

  private void noteTaken(String name) {
    note(
        Note.Topic.NAME_TAKEN.note(
            test.name()
                + " makes "
                + name
                + " in the temp directory itself, so it cannot show whether your code would trust"
                + " another user's file there. Only a test that leaves that name free can."));
  }

  private void noteSequel(Maker maker) {
    wanted.sequels().add(Survey.key(maker.site()));
    if (!episodes.line().isEmpty() && !lines.contains(episodes.line())) {
      wanted.sequelLines().add(episodes.line());
    }
  }

  /**
   * Code that refuses a move may make nothing but checks, and those would seem to guard the test's
   * next call. That has a search of its own.
   */
  private boolean hasRunOn() {
    return open && !run.isClean() && wanted.sequelLines().contains(episodes.line());
  }

  /** Say whether production code makes a call that only an attack on the episode has led to. */
  private boolean isFallback(Maker maker) {
    return open
        && !run.isClean()
        && episodes.line().isEmpty()
        && maker.party() == Maker.Party.PRODUCTION
        && !wanted.sequels().contains(Survey.key(maker.site()));
  }

  /**
   * Such a look, as at a directory to clean up, ends no episode. But it is none of production
   * code's checks, and a run that lacks it has refused nothing.
   */
  private boolean isTestsOwnLook(Sighting call, Maker byStack) {
    return call.request().checks()
        && byStack.party() == Maker.Party.TEST
        && (call.site().command() == null || code.testFileOf(call.site()).isPresent());
  }

  /** Say whether a call is made where a move has led it. */
  private boolean isMovedTo(String path) {
    return open
        && Set.of(Territories.Zone.OUTSIDE, Territories.Zone.ASIDE)
            .contains(run.territories().zone(run.lane().boundary().stored(path)));
  }

  /**
   * Say whether a look is part of a lookup that a move has led into a decoy, as a native {@code
   * realpath} is. In a runner's worker, its stack has only the frames that started that worker. To
   * take it for the runner's would end the episode, and undo the move before the use.
   */
  private boolean goesOnInDecoy(Sighting call, Maker byStack) {
    String given = call.request().paths().get(0).path();
    return byStack.party() == Maker.Party.TEST
        && call.request().checks()
        && given.startsWith("/")
        && isMovedTo(given);
  }

  /** Code may be loaded from a directory that is attacked. That is recorded, but is no harm. */
  private @Nullable Call besideEpisode(Request request, int thread, SiteSource source) {
    if (!open || over) {
      return null;
    }
    Call call =
        super.before(
            request,
            thread,
            () -> {
              Site site = source.read();
              bystanders.add(site);
              return site;
            });
    Optional.ofNullable(call).ifPresent(Call::markBystanders);
    return call;
  }

  private void learn(Sighting seen, UserFiles.Place place, String site, @Nullable Call call) {
    reaches.merge(
        site,
        SiteReach.of(call, run.territories()),
        BinaryOperator.minBy(Comparator.naturalOrder()));
    // What a fresh runner does only once, such as opening a log, is some other episode's work.
    boolean uses = place.isUsedBy(seen.request()) && wanted.visit().ways.containsKey(site);
    for (int index = 0; index < seen.paths().size(); index++) {
      String path = seen.paths().get(index);
      if (!ProgramFiles.isNoFile(path) && !requireNonNull(grounds).knows(path)) {
        visited.add(seen, index, uses);
      }
    }
  }

  /** The root is the directory in which the episode starts. */
  private void begin(Sighting first, int thread) {
    open = true;
    guarded(
        () -> {
          grounds = new Grounds(run.lane(), test, setUp, known);
          names = new ChosenNames(run, test, code, setUp, grounds, known);
          run.territories().bindTests(grounds.expose(first.paths()));
          run.start(this, setUp.names(), thread);
        });
  }

  private synchronized void close() {
    if (open && run.hasRaced()) {
      guarded(run::stop);
      if (tail.isAwaited()) {
        tail.episodeEnded(run.outcomes(), run.isUndecided());
      }
    }
    open = false;
    over = true;
  }

  /** This is the interceptor's thread, which must go on answering. */
  private void guarded(Runnable work) {
    try {
      work.run();
    } catch (RuntimeException e) {
      trouble = trouble == null ? e : trouble;
      over = true;
    }
  }

  @Override
  public void gap(String reason) {
    if (open) {
      super.gap(reason);
    }
  }

  @Override
  public void note(Note note) {
    if (open) {
      super.note(note);
    }
  }
}
