package dev.swaprace.internal.targets.suite;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.CallHandler;
import dev.swaprace.internal.model.call.Forwarding;
import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.call.Resolver;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.call.SiteSource;
import dev.swaprace.internal.model.fix.Language;
import dev.swaprace.internal.run.Ending;
import dev.swaprace.internal.run.Host;
import dev.swaprace.internal.run.Run;
import dev.swaprace.internal.run.Target;
import dev.swaprace.internal.run.sandbox.Lane;
import dev.swaprace.internal.run.sandbox.Territories;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Operation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Follow one run of a test, and race one episode of it. Before and after that, nothing is moved.
 */
public final class EpisodeRun extends Forwarding implements Target {
  /** What pytest makes to hold the directories that it gives to tests. */
  private static final Pattern HOLDER = Pattern.compile("pytest-of-[^/]*(/pytest-\\d+)?");

  private final Run run;
  private final TestCase test;
  private final Episode wanted;
  private final int pauses;
  private final ProjectCode code;

  private final TestRunner runner;
  private final Duration timeout;
  private final String tmp;
  private final Resolver resolver;
  private final Episodes episodes = new Episodes();
  private final Set<String> directories = new LinkedHashSet<>();
  private final Set<String> made = new LinkedHashSet<>();
  private final Set<Site> bystanders = new HashSet<>();
  private final Set<String> lines = new HashSet<>();
  private final List<Call> calls = new ArrayList<>();
  private volatile boolean open;
  private boolean over;

  private @Nullable RuntimeException trouble;

  public EpisodeRun(
      Run run,
      TestCase test,
      Episode wanted,
      int pauses,
      ProjectCode code,
      TestRunner runner,
      Duration timeout) {
    this.run = run;
    this.test = test;
    this.wanted = wanted;
    this.pauses = pauses;
    this.code = code;

    this.runner = runner;
    this.timeout = timeout;
    tmp = run.lane().layout().tmp();
    resolver = new Resolver(run.lane().layout().base());
  }

  @Override
  protected CallHandler next() {
    return run.handler();
  }

  @Override
  public Language language() {
    return switch (test.process().runner()) {
      case JVM -> Language.JAVA;
      case PYTEST -> Language.PYTHON;
      case NODE -> Language.NODE;
    };
  }

  @Override
  public Host keptIn() {
    return test.process().runner() == TestProcess.Runner.NODE ? Host.NONE : Host.RUNNER;
  }

  /** Run the test to its end, and return how it ended. */
  @Override
  public Ending execute(Lane lane, CallHandler handler) {

    Ending end;
    try {
      end = runner.runConfined(test, lane, handler, timeout);
    } finally {
      close();
    }
    if (trouble != null) {
      throw trouble;
    }
    run.ended(run.isClean() ? end : asEpisode(end), site -> !bystanders.contains(site));
    return end;
  }

  /**
   * That a test fails under attack means nothing. Only a failure that comes from the episode's own
   * lines is a refusal.
   */
  private Ending asEpisode(Ending end) {
    boolean refused =
        end.status() == Ending.Status.TIMED_OUT
            || (!end.succeeded()
                && lines.stream()
                    .anyMatch(
                        line ->
                            line.isEmpty()
                                || Pattern.compile("\\b" + Pattern.quote(line) + "\\b")
                                    .matcher(end.detail())
                                    .find()));
    return Ending.exited(refused ? 1 : 0, 0, "");
  }

  /** List the episode's calls of production code; none if the test never came to it. */
  public synchronized List<Call> calls() {
    return List.copyOf(calls);
  }

  @Override
  public synchronized @Nullable Call before(Request request, int thread, SiteSource source) {
    List<Resolver.Walk> walks = over ? null : resolver.walk(request, thread);

    if (walks == null || walks.stream().noneMatch(this::isTemporary)) {
      return null;
    }
    Maker maker = episodes.attribute(code.makerOf(source.read(), test.file()));
    if (!wanted.equals(episodes.next(request, maker)) || episodes.pauses() > pauses) {
      if (open) {
        close();
      } else {
        noteMade(request, walks.get(walks.size() - 1), maker);
      }
      return null;
    }
    if (!open) {
      begin(walks);
    }
    lines.add(episodes.line());
    Call call = over ? null : super.before(request, thread, maker::site);
    if (maker.party() != Maker.Party.PRODUCTION) {
      bystanders.add(maker.site());
    } else if (call != null) {
      calls.add(call);
    }
    return call;
  }

  private boolean isTemporary(Resolver.Walk walk) {
    Predicate<String> counts =
        path ->
            (Paths.within(path, tmp) && !path.equals(tmp))
                || (open
                    && run.territories().zone(path) != Territories.Zone.NONE
                    && !path.equals(tmp));
    return counts.test(walk.reached())
        || walk.hops().stream().map(Resolver.Hop::path).anyMatch(counts);
  }

  /** A directory that production code made is its own, and may be private. */
  private void noteMade(Request request, Resolver.Walk walk, Maker maker) {
    String path = walk.named();
    if (!request.creates() || walk.kind() != Kind.MISSING || !Paths.within(path, tmp)) {
      return;
    }
    made.add(Paths.leaf(path));
    String parent = Paths.parent(path);
    if (request.operation() == Operation.MKDIR
        && maker.party() != Maker.Party.PRODUCTION
        && !isHolder(path)
        && (parent.equals(tmp) || isHolder(parent))) {
      directories.add(path);
    }
  }

  private boolean isHolder(String path) {
    return HOLDER.matcher(Paths.below(path, tmp)).matches();
  }

  /** The root is the directory in which the episode starts. */
  private void begin(List<Resolver.Walk> first) {
    open = true;
    guarded(
        () -> {
          run.territories()
              .bindTests(
                  directories.stream()
                      .filter(
                          path ->
                              resolver.walk(path, true).reached().equals(path)
                                  && Fs.lstat(path).isDirectory())
                      .sorted(
                          Comparator.comparing(
                              path ->
                                  first.stream()
                                      .noneMatch(walk -> Paths.within(walk.named(), path))))
                      .toList());
          directories.forEach(path -> made.remove(Paths.leaf(path)));
          run.start(this, made);
        });
  }

  private synchronized void close() {
    if (open && run.hasRaced()) {
      guarded(run::stop);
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
  public void note(String note) {
    if (open) {
      super.note(note);
    }
  }
}
