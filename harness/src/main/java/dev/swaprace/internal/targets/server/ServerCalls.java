package dev.swaprace.internal.targets.server;

import dev.swaprace.internal.intercept.process.ProcessInterceptor;
import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.CallHandler;
import dev.swaprace.internal.model.call.Forwarding;
import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.call.Resolver;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.call.SiteSource;
import dev.swaprace.internal.model.note.Note;
import dev.swaprace.internal.run.sandbox.Layout;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Follow the calls that a server makes in the sandbox, and pass them on to a run or to nobody. */
final class ServerCalls extends Forwarding {
  final Set<String> gaps = new CopyOnWriteArraySet<>();
  final Set<Note> notes = new CopyOnWriteArraySet<>();

  private final CallHandler handler;
  private final Layout layout;
  private final Resolver resolver;
  private final AtomicLong sum;
  private final AtomicInteger inRoot = new AtomicInteger();
  private volatile @Nullable String firstUse;

  /** Take a number that tells this kind of course from others. */
  ServerCalls(CallHandler handler, Layout layout, long start) {
    this.handler = handler;
    this.layout = layout;
    resolver = new Resolver(layout.base());
    sum = new AtomicLong(start);
  }

  /** Give a hash of the calls so far, in whichever order they came. */
  long sum() {
    return sum.get();
  }

  /** Count the calls below the root that no run was given. */
  int inRoot() {
    return inRoot.get();
  }

  /** Name the first of those that opened or changed anything. */
  @Nullable String firstUse() {
    return firstUse;
  }

  @Override
  public @Nullable Call before(Request request, int thread, SiteSource source) {
    Call call = super.before(request, thread, source);
    if (call != null) {
      add(List.of(call.site().key(), call.failed(), call.escaped(), call.subject().kind().name()));
    } else if (handler.equals(ProcessInterceptor.IGNORE)) {
      lookAt(request, thread);
    }
    return call;
  }

  private void add(Object call) {
    sum.addAndGet(Long.rotateLeft(call.hashCode() * 0x9E3779B97F4A7C15L, 29) | 1);
  }

  private void lookAt(Request request, int thread) {
    for (Resolver.Walk walk :
        Objects.requireNonNullElse(resolver.walk(request, thread), List.<Resolver.Walk>of())) {
      if (walk.reached().startsWith(layout.root() + "/")) {
        add(Site.call(request));
        inRoot.incrementAndGet();
        if (firstUse == null && !request.checks()) {
          firstUse = request.verb() + " " + layout.scrub(walk.reached());
        }
      }
    }
  }

  @Override
  public void gap(String reason) {
    gaps.add(reason);
    super.gap(reason);
  }

  @Override
  public void note(Note note) {
    notes.add(note);
    super.note(note);
  }

  @Override
  protected CallHandler next() {
    return handler;
  }
}
