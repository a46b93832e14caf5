package dev.swaprace.internal.intercept.jvm;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;
import java.util.function.LongBinaryOperator;
import java.util.function.ToIntBiFunction;

/**
 * Pass calls from the JDK's classes to the listeners. A copy of this class is defined in {@code
 * java.base} as {@code java.io.SwapraceBridge}, where the hooks can see it and where the engine and
 * the agent share it. So it names only JDK types, and has no lambda and no nested class.
 */
public final class Bridge {
  /** The hook whose arguments are a descriptor, and its new owner or -1. */
  static final String RIGHTS = "descriptor.rights";

  private static final ThreadLocal<Boolean> INSIDE = new ThreadLocal<>();
  private static final Map<Integer, String> INJECTED = new ConcurrentHashMap<>();
  private static volatile Object[] listeners = {};

  private Bridge() {}

  /**
   * Add or remove an object that is the {@code ToIntBiFunction}, the {@code BiConsumer} and, to put
   * an errno into words, an {@code IntFunction}.
   */
  public static synchronized void listen(Object listener, boolean on) {
    List<Object> all = new ArrayList<>(Arrays.asList(listeners));
    if (on) {
      all.add(listener);
    } else {
      all.remove(listener);
    }
    listeners = all.toArray();
  }

  /** Announce a call, and return the errno that it must fail with, or 0. */
  @SuppressWarnings("unchecked")
  public static int enter(String hook, Object[] arguments) {
    Object[] all = listeners;
    if (all.length == 0 || INSIDE.get() != null) {
      return 0;
    }
    INSIDE.set(true);
    try {
      int errno = 0;
      for (Object listener : all) {
        int chosen = ((ToIntBiFunction<String, Object[]>) listener).applyAsInt(hook, arguments);
        if (chosen != 0) {
          errno = chosen;
          INJECTED.put(errno, ((IntFunction<String>) listener).apply(errno));
        }
      }
      return errno;
    } finally {
      INSIDE.set(null);
    }
  }

  /**
   * Give the user or group that a file is to be seen with. A listener that has a say is a {@code
   * LongBinaryOperator}, and gives 0 for the real one.
   */
  public static int owner(int real, long device, long inode) {
    Object[] all = listeners;
    if (all.length == 0 || INSIDE.get() != null) {
      return real;
    }
    INSIDE.set(true);
    try {
      for (Object listener : all) {
        long other =
            listener instanceof LongBinaryOperator asked ? asked.applyAsLong(device, inode) : 0;
        if (other != 0) {
          return (int) other;
        }
      }
      return real;
    } finally {
      INSIDE.set(null);
    }
  }

  /** Announce an {@code fchmod} or {@code fchown}, and throw as it would if it must fail. */
  public static void changesRights(int descriptor, int user) throws Exception {
    int errno = enter(RIGHTS, new Object[] {descriptor, user});
    if (errno != 0) {
      Constructor<? extends Exception> failure =
          Class.forName("sun.nio.fs.UnixException")
              .asSubclass(Exception.class)
              .getDeclaredConstructor(int.class);
      failure.setAccessible(true);
      throw failure.newInstance(errno);
    }
  }

  /** Word an injected failure as the file streams would. */
  public static String message(int errno) {
    return "Failure injected by Swaprace (".concat(INJECTED.getOrDefault(errno, "")).concat(")");
  }

  /**
   * Correct the JDK's words for an errno that was injected. Its {@code strerror} ignores its
   * argument and reads the C library's errno, which no real call has set.
   */
  public static byte[] words(int errno, byte[] fromJdk) {
    String injected = INJECTED.get(errno);
    return injected == null ? fromJdk : injected.getBytes(UTF_8);
  }

  /** Announce what a call returned or threw. */
  @SuppressWarnings("unchecked")
  public static void exit(Object outcome, String hook) {
    Object[] all = listeners;
    if (all.length == 0 || INSIDE.get() != null) {
      return;
    }
    INSIDE.set(true);
    try {
      for (Object listener : all) {
        ((BiConsumer<String, Object>) listener).accept(hook, outcome);
      }
    } finally {
      INSIDE.set(null);
    }
  }
}
