package dev.swaprace.internal.intercept.jvm;

import dev.swaprace.internal.model.call.Request;
import org.jspecify.annotations.Nullable;

/** Receive the path calls of every thread. The listener's own calls are not reported. */
public interface JvmListener {
  /** Name something that a target does, and that is not a path call. */
  enum Event {
    STARTS_PROCESS,
    EXITS,
    DELETES_ON_EXIT,
    ADDS_SHUTDOWN_HOOK,
    STARTS_VIRTUAL_THREAD,
    LEAVES_THREAD,
    UNREADABLE_CALL
  }

  /** The start of the names of such hooks as {@link #framework} is for. */
  String FRAMEWORK = "framework.";

  /** Look at a call before it is made, and return the errno that it must fail with, or 0. */
  int before(Request request);

  /** Learn the result of this thread's latest call: "ok", "false" or an error's text. */
  default void after(String result) {}

  /** Learn of a shutdown hook that is about to be added, unless it is the JDK's own. */
  default void shutdownHook(Thread hook) {
    event(Event.ADDS_SHUTDOWN_HOOK, hook.getName());
  }

  /** Learn of a virtual thread that is about to start. No list of the JDK's has them. */
  default void virtualThread(Thread thread) {}

  /** Say whether any file may have to be seen as another user's. */
  default boolean hasOtherUser() {
    return false;
  }

  default boolean isOtherUsers(long device, long inode) {
    return false;
  }

  /**
   * Look at an {@code fchmod} or {@code fchown}, and return the errno that it must fail with, or 0.
   */
  default int changesRights(int descriptor, boolean newOwner) {
    return 0;
  }

  /** Learn that a method has been entered which an {@link Announcer} has hooked. */
  default void framework(String method, @Nullable Object[] arguments) {}

  default void event(Event event, String detail) {}
}
