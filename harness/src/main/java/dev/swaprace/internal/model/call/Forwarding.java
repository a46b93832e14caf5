package dev.swaprace.internal.model.call;

import dev.swaprace.internal.model.note.Note;
import org.jspecify.annotations.Nullable;

/** Pass all that an interceptor says or asks on to another handler. */
public abstract class Forwarding implements CallHandler {
  protected abstract CallHandler next();

  @Override
  public @Nullable Call before(Request request, int thread, SiteSource source) {
    return next().before(request, thread, source);
  }

  @Override
  public void gap(String reason) {
    next().gap(reason);
  }

  @Override
  public void announced(int thread, String text) {
    next().announced(thread, text);
  }

  @Override
  public void note(Note note) {
    next().note(note);
  }

  @Override
  public boolean watchesDescriptors() {
    return next().watchesDescriptors();
  }

  @Override
  public void usedDescriptor(String path) {
    next().usedDescriptor(path);
  }

  @Override
  public void maps(String descriptor) {
    next().maps(descriptor);
  }

  @Override
  public void givesAway(String descriptor, boolean writable) {
    next().givesAway(descriptor, writable);
  }

  @Override
  public int changesRights(String descriptor, boolean newOwner) {
    return next().changesRights(descriptor, newOwner);
  }

  @Override
  public boolean hasOtherUser() {
    return next().hasOtherUser();
  }

  @Override
  public boolean isOtherUsers(long device, long inode) {
    return next().isOtherUsers(device, inode);
  }

  @Override
  public void standsStill() {
    next().standsStill();
  }

  @Override
  public boolean exhausted() {
    return next().exhausted();
  }
}
