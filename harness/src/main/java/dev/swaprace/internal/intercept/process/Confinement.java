package dev.swaprace.internal.intercept.process;

import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.system.linux.Landlock;
import dev.swaprace.model.Operation;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Decide what a program and its descendants may change, and where their changes go. */
public interface Confinement {
  /** Lets a program change anything. */
  Confinement NONE = new Confinement() {};

  /** Say what becomes of a call. */
  sealed interface Route {
    Route AS_IT_IS = new AsItIs();
  }

  /** The call is made as the program gave it. */
  record AsItIs() implements Route {}

  /** The call is not made. */
  record Fail(int errno) implements Route {}

  /** The call is made with other paths, by their index among its paths. */
  record Redirect(Map<Integer, String> paths) implements Route {}

  /** The call is made once one of the program's descriptors stands for another file. */
  record Reopen(int descriptor, String path) implements Route {}

  /** Learn that a program starts, and give the rules that the kernel is to hold it to, if any. */
  default @Nullable Landlock enter() {
    return null;
  }

  /** Learn that it has ended, with all its descendants. */
  default void leave() {}

  /** Say whether a call that cannot be read must be refused. */
  default boolean isInForce() {
    return false;
  }

  default Route route(Request request, int thread) {
    return Route.AS_IT_IS;
  }

  /** Decide for a call that changes the attributes or the size of an open file. */
  default Route route(Operation operation, int thread, int descriptor) {
    return Route.AS_IT_IS;
  }

  /** Say whether the program may use a port, or another socket that the whole machine shares. */
  default boolean admitsSharedSocket() {
    return true;
  }

  /** Give the path under which the program knows a real one. */
  default String shown(String path) {
    return path;
  }

  /** Learn that a route could not be taken, with the remedy. */
  default void failed(String reason) {}
}
