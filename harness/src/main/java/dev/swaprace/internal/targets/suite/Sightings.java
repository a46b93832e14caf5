package dev.swaprace.internal.targets.suite;

import dev.swaprace.internal.intercept.stack.NodeStack;
import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.CallHandler;
import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.call.Resolver;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.call.SiteSource;
import dev.swaprace.internal.run.sandbox.Lane;
import dev.swaprace.internal.run.sandbox.Layout;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.internal.system.text.Recent;
import dev.swaprace.internal.targets.runner.Adapters;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Operation;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Turn the calls of another process into sightings, but for those that only read what is installed.
 */
public final class Sightings {
  private final String sandbox;
  private final String caches;
  private final String tmp;
  private final Map<String, Boolean> made = new Recent<>();
  private final String here;
  private final ProgramFiles program;
  private final BiFunction<Request, Integer, @Nullable List<Resolver.Walk>> walker;
  private final UnaryOperator<String> stored;

  /** Follow a process that works on the real files, given the real path of its own TMPDIR. */
  Sightings(ProjectCode code, String tmp) {
    this(code, tmp, tmp, new Resolver(tmp)::walk, UnaryOperator.identity());
  }

  /** Follow a process that runs in a sandbox. */
  public Sightings(ProjectCode code, Lane lane) {
    this(
        code,
        lane.layout().base(),
        lane.layout().tmp(),
        lane.boundary()::walk,
        lane.boundary()::stored);
  }

  private Sightings(
      ProjectCode code,
      String sandbox,
      String tmp,
      BiFunction<Request, Integer, @Nullable List<Resolver.Walk>> walker,
      UnaryOperator<String> stored) {
    this.sandbox = sandbox;
    caches = new Layout(sandbox).caches();
    this.tmp = tmp;
    this.walker = walker;
    this.stored = stored;
    here = code.here();
    program = new ProgramFiles(here);
  }

  /** Describe a call, or give null if it is of no interest. */
  @Nullable Sighting of(Request request, int thread, SiteSource source) {
    String given = request.paths().get(0).path();
    if (!request.destructive()
        && given.startsWith("/")
        && !given.contains("..")
        && isOfNoInterest(request, given)) {
      return null;
    }
    List<Resolver.Walk> walks = walker.apply(request, thread);
    if (walks == null
        || Paths.within(walks.get(0).named(), caches)
        || (!request.destructive() && isOfNoInterest(request, walks.get(0).named()))) {
      return null;
    }
    List<Kind> kinds =
        walks.stream().map(walk -> Fs.lstat(stored.apply(walk.named())).kind()).toList();
    if (request.operation() == Operation.MKDIR
        && kinds.get(0) == Kind.MISSING
        && !Paths.within(walks.get(0).named(), sandbox)
        && !program.isInstalled(walks.get(0).named())) {
      made.put(walks.get(0).named(), true);
    }
    Site site = source.read();
    return NodeStack.isLoading(site) || Adapters.onlyMeasures(site)
        ? null
        : Sighting.of(request, walks, kinds, tmp, site);
  }

  /** Whoever resolves a path looks at each directory above it. */
  private boolean isOfNoInterest(Request request, String path) {
    return (request.checks() && (Paths.within(tmp, path) || Paths.within(here, path)))
        || (!Paths.within(path, sandbox) && program.isInstalled(path) && !isInMadeDirectory(path));
  }

  /** A test may lay out a {@code node_modules} of its own. */
  private boolean isInMadeDirectory(String path) {
    return !made.isEmpty() && Paths.upFrom(path).anyMatch(made::containsKey);
  }

  /** Give a handler that passes on each sighting, and attacks nothing. */
  public CallHandler to(Consumer<Sighting> taker) {
    return new CallHandler() {
      @Override
      public synchronized @Nullable Call before(Request request, int thread, SiteSource source) {
        Optional.ofNullable(of(request, thread, source)).ifPresent(taker);
        return null;
      }

      /** What cannot be seen shows when its test is raced. */
      @Override
      public void gap(String reason) {}
    };
  }
}
