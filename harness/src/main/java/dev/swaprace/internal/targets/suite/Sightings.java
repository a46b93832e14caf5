package dev.swaprace.internal.targets.suite;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.CallHandler;
import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.call.Resolver;
import dev.swaprace.internal.model.call.SiteSource;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.text.Paths;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turn the calls of another process into sightings, given the real path of its own TMPDIR. */
public final class Sightings implements CallHandler {
  private final String tmp;
  private final Resolver resolver;
  private final Consumer<Sighting> taker;

  public Sightings(String tmp, Consumer<Sighting> taker) {
    this.tmp = tmp;
    this.taker = taker;
    resolver = new Resolver(tmp);
  }

  @Override
  public @Nullable Call before(Request request, int thread, SiteSource source) {
    List<Resolver.Walk> walks = resolver.walk(request, thread);
    if (walks != null) {
      List<String> paths = walks.stream().map(Resolver.Walk::named).toList();
      int temporary =
          IntStream.range(0, paths.size())
              .filter(i -> Paths.within(paths.get(i), tmp) && !paths.get(i).equals(tmp))
              .max()
              .orElse(-1);
      taker.accept(
          new Sighting(
              request,
              paths,
              paths.stream().map(path -> Fs.lstat(path).kind()).toList(),
              temporary,
              source.read()));
    }
    return null;
  }

  /** Nothing is attacked here. What cannot be seen shows when its test is raced. */
  @Override
  public void gap(String reason) {}
}
