package dev.swaprace.internal.model.call;

import dev.swaprace.internal.model.note.Note;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Receive a target's calls from an interceptor. The calling thread of the target waits meanwhile.
 */
public interface CallHandler {
  /**
   * Look at a call before it is made, and return its record if it is of interest.
   *
   * @param thread the kernel's id of the calling thread
   */
  @Nullable Call before(Request request, int thread, SiteSource source);

  /** Learn that the target did something that cannot be seen, with the remedy. */
  void gap(String reason);

  /** Say whether a path may lie where moves are made. */
  default boolean concerns(String path) {
    return true;
  }

  /** Say whether the attacker of this run may make something as another user. */
  default boolean hasOtherUser() {
    return false;
  }

  /** Say whether the target must see a file as that user's. */
  default boolean isOtherUsers(long device, long inode) {
    return false;
  }

  /** Say whether to report calls that read or change the attributes of an open file. */
  default boolean watchesDescriptors() {
    return false;
  }

  /** Learn of such a call, by the file's real path. */
  default void usedDescriptor(String path) {}

  /** Learn that the target maps a file, by the descriptor's link in {@code /proc}. */
  default void maps(String descriptor) {}

  /** Learn that it passes a descriptor to a process that it did not start. */
  default void givesAway(String descriptor, boolean writable) {}

  /**
   * Look at an {@code fchmod} or {@code fchown} before it is made, and return the errno that it
   * must fail with, or 0.
   *
   * @param descriptor its link in {@code /proc}
   * @param newOwner whether it takes the file from the attacker
   */
  default int changesRights(String descriptor, boolean newOwner) {
    return 0;
  }

  /** Say whether Node may be given the script that announces its stacks. */
  default boolean allowsPreload() {
    return true;
  }

  /** Take what a test runner's plug-in says, as JSON. */
  default void announced(int thread, String text) {}

  /** Give variables to set for the program that a thread is about to run with this environment. */
  default Map<String, String> variablesFor(int thread, Supplier<Map<String, String>> environment) {
    return Map.of();
  }

  /** Learn of a limit to what was tested. */
  default void note(Note note) {}

  default void note(String text) {
    note(Note.of(text));
  }

  /** Say whether to learn if a target that is given no input reads it all the same. */
  default boolean watchesInput() {
    return false;
  }

  /** Learn that the target read its standard input. */
  default void inputRead() {}

  /** Learn that each of the target's threads waits for another. */
  default void standsStill() {}

  /** Say whether the target must be ended now. */
  default boolean exhausted() {
    return false;
  }
}
