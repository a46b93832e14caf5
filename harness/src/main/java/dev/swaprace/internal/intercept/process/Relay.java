package dev.swaprace.internal.intercept.process;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.CallHandler;
import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.call.SiteSource;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Pass the calls of a program that outlives its runs to whichever handler has its turn. */
final class Relay implements CallHandler {
  /** The threads that have made a call, by which the program's processes are known. */
  final Set<Integer> callers = ConcurrentHashMap.newKeySet();

  volatile CallHandler handler;
  volatile boolean stopping;

  Relay(CallHandler first) {
    handler = first;
  }

  @Override
  public @Nullable Call before(Request request, int thread, SiteSource source) {
    callers.add(thread);
    return handler.before(request, thread, source);
  }

  @Override
  public void gap(String reason) {
    handler.gap(reason);
  }

  @Override
  public void note(String note) {
    handler.note(note);
  }

  @Override
  public boolean watchesDescriptors() {
    return handler.watchesDescriptors();
  }

  @Override
  public void usedDescriptor(String path) {
    handler.usedDescriptor(path);
  }

  @Override
  public boolean hasOtherUser() {
    return handler.hasOtherUser();
  }

  @Override
  public boolean isOtherUsers(long device, long inode) {
    return handler.isOtherUsers(device, inode);
  }

  @Override
  public boolean exhausted() {
    if (handler.exhausted()) {
      stopping = true;
    }
    return stopping;
  }
}
