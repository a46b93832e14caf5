package dev.swaprace.internal.targets.server;

import static java.util.stream.Collectors.joining;

import dev.swaprace.internal.intercept.process.Launch;
import dev.swaprace.internal.intercept.process.ProcessInterceptor;
import dev.swaprace.internal.intercept.process.Resident;
import dev.swaprace.internal.intercept.stack.Binaries;
import dev.swaprace.internal.intercept.stack.NodeStack;
import dev.swaprace.internal.intercept.stack.Stacks;
import dev.swaprace.internal.model.call.CallHandler;
import dev.swaprace.internal.model.fix.Language;
import dev.swaprace.internal.model.note.Note;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.run.Ending;
import dev.swaprace.internal.run.sandbox.Lane;
import dev.swaprace.internal.run.sandbox.Trees;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.internal.targets.command.Languages;
import dev.swaprace.internal.targets.command.Surroundings;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Hold one server from its start to its end. */
final class LivingServer implements AutoCloseable {
  private static final Duration PAUSE = Duration.ofMillis(3);

  // What sets the kinds of course apart.
  private static final long START_UP = 1L << 32;
  private static final long UNWATCHED = 2L << 32;
  private static final long WATCHED = 3L << 32;

  final Resident resident;
  final int port;
  final Language language;

  /** Why it never got ready, with the remedy. */
  final @Nullable String failure;

  private final Lane lane;
  private final Duration timeout;
  private final Settling settling;

  private final ServerCalls startUp;
  private final long root;
  private final boolean settledIn;
  private ServerCalls between;
  private int served;

  LivingServer(ServerSpec spec, Lane lane, boolean preloads, Binaries binaries, Pace pace) {
    this.lane = lane;

    Options options = spec.options();
    timeout = options.timeout();
    port = spec.listens() ? Ports.free() : 0;
    Launch launch = lane.withPort(port, () -> Surroundings.launch(lane, options, spec.command()));
    language = Languages.of(launch.program());
    Map<String, List<Long>> before = contents();
    startUp = new ServerCalls(ProcessInterceptor.IGNORE, lane.layout(), START_UP);
    resident =
        new Resident(
            options.readsStacks() && preloads
                ? launch.with(
                    NodeStack.preloaded(launch.environment(), lane.workspace().directory(), false))
                : launch,
            spec.piped(),
            startUp,
            new Stacks(binaries, options.readsStacks(), lane.layout().base()),
            lane.workspace().sessions());
    settling = new Settling(resident, pace, timeout.dividedBy(10));
    failure = getReady(lane.expand(spec.greeting(), options.here()));
    if (failure != null) {
      resident.stop();
    }
    resident.rests();
    root = Fs.lstat(lane.layout().root()).inode();
    settledIn =
        !contents().equals(before)
            || resident.held().stream()
                .anyMatch(path -> places().anyMatch(place -> path.startsWith(place + "/")));
    between = rest();
  }

  /** List the directories that are made afresh for each run, and that a server may rely on. */
  private Stream<String> places() {
    return Stream.of(
        lane.layout().root(),
        lane.layout().tmp(),
        lane.layout().granted(),
        lane.layout().runtime());
  }

  private Map<String, List<Long>> contents() {
    Map<String, List<Long>> contents = new HashMap<>();
    places()
        .forEach(
            place ->
                Trees.survey(place, Integer.MAX_VALUE)
                    .forEach(
                        (name, stat) ->
                            contents.put(
                                Paths.join(place, name),
                                List.of(
                                    stat.inode(),
                                    (long) stat.mode(),
                                    stat.isDirectory() ? 0 : stat.changed()))));
    return contents;
  }

  private @Nullable String getReady(String greeting) {
    long deadline = System.nanoTime() + lane.atMost(timeout).toNanos();
    while (port != 0 && !listens()) {
      if (!resident.isAlive() || deadline - System.nanoTime() <= 0) {
        return never("listen on {port}", "Make it listen there on the loopback address");
      }
      boolean unused = resident.listen(PAUSE);
    }
    Dialogue dialogue = new Dialogue(resident, deadline);
    if (!dialogue.say(greeting, false)) {
      return never("answer its greeting", "Check the greeting");
    }
    if (dialogue.wasRefused()) {
      return "The server refused its greeting ("
          + Text.shortened(dialogue.heard().strip(), 300)
          + "). Correct the greeting.";
    }
    boolean rests =
        settling.await(
            startUp,
            Duration.ZERO,
            port == 0 && greeting.isEmpty() ? timeout.dividedBy(2) : settling.horizon(),
            deadline);
    return rests && resident.isAlive()
        ? null
        : never("come to rest", "Turn off its work in the background");
  }

  /** Another program may have taken the port meanwhile, and must get no request. */
  private boolean listens() {
    List<String> sockets = Ports.listeners(port);
    return !sockets.isEmpty() && resident.held().containsAll(sockets);
  }

  private String never(String step, String remedy) {
    return resident.isAlive()
        ? "The server never got ready: it did not "
            + step
            + " within the time-out. "
            + remedy
            + ", or raise --timeout."
        : "The server never got ready: it exited with "
            + resident.exitCode()
            + ". Make it start on the fixture, and stay.";
  }

  private ServerCalls rest() {
    ServerCalls course = new ServerCalls(ProcessInterceptor.IGNORE, lane.layout(), 0);
    resident.turnTo(course);
    return course;
  }

  /** Say whether it can serve a further run, in a sandbox that was made afresh. */
  boolean lasts() {
    return resident.isAlive() && !settledIn && Fs.lstat(lane.layout().root()).inode() == root;
  }

  /** Say what it did in the root between two requests, where no run could see it. */
  @Nullable String stray() {
    return between.firstUse();
  }

  /** Give its calls to a handler while a client is at work, and until it has come to rest. */
  Ending serve(CallHandler handler, Client client) {
    remark(handler);
    long start = handler.equals(ProcessInterceptor.IGNORE) ? UNWATCHED : WATCHED;
    ServerCalls course = new ServerCalls(handler, lane.layout(), start);
    resident.turnTo(course);
    try {
      // What it printed as it started may explain a first run that fails.
      if (served++ > 0) {
        String unused = resident.output();
      }
      Ending ending = lane.withPort(port, () -> client.ask(resident, port, lane, handler::gap));
      long deadline = System.nanoTime() + lane.atMost(timeout).toNanos();
      if (ending.status() != Ending.Status.TIMED_OUT
          && !settling.await(
              course,
              ending.succeeded() && settling.pace().isFirst(start)
                  ? settling.horizon()
                  : Duration.ZERO,
              settling.horizon(),
              deadline)) {
        ending = Ending.timedOut("left the server at work past the time-out", ending.output());
      }
      return conclude(ending);
    } finally {
      between = rest();
      if (!course.gaps.isEmpty()) {
        resident.stop();
      }
    }
  }

  private void remark(CallHandler handler) {
    Stream.of(startUp, between)
        .forEach(
            course -> {
              course.gaps.forEach(handler::gap);
              course.notes.forEach(handler::note);
            });
    if (startUp.inRoot() > 0) {
      handler.note(
          Note.Topic.UNTESTED.note(
              "What the server does in the root while it starts"
                  + (startUp.firstUse() == null ? "" : ", such as " + startUp.firstUse() + ",")
                  + " was not attacked. Race its start as an ordinary command to cover that."));
    }
    if (settledIn) {
      handler.note(
          "The server makes or holds files in the sandbox as it starts, so each run got a new"
              + " server.");
    }
  }

  private Ending conclude(Ending ending) {
    if (ending.status() == Ending.Status.TIMED_OUT) {
      resident.stop();
    }
    // A server that is killed makes its last calls until it has gone.
    int code = resident.isAlive() ? 0 : resident.exitCode();
    boolean died =
        !resident.isAlive() && !resident.wasStopped() && (code != 0 || !ending.succeeded());
    if (ending.succeeded() && !died) {
      return ending;
    }
    return new Ending(
        died ? Ending.Status.FAILED : ending.status(),
        died && code != 0 ? code : ending.exitCode(),
        ending.thrown(),
        died ? "lost its server, which exited with " + code : ending.detail(),
        Stream.of(resident.output(), ending.output())
            .map(String::strip)
            .filter(text -> !text.isEmpty())
            .collect(joining("\n")));
  }

  @Override
  public void close() {
    resident.close();
  }
}
