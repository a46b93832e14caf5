package dev.swaprace.internal.intercept.jvm;

import static java.util.Objects.requireNonNull;

import dev.swaprace.internal.model.call.PathCalls;
import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.call.Signature;
import dev.swaprace.internal.system.linux.Errno;
import dev.swaprace.internal.system.linux.StatBuffer;
import java.io.File;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;
import java.util.function.LongBinaryOperator;
import java.util.function.ToIntBiFunction;
import org.jspecify.annotations.Nullable;

/** Turn the bridge's raw announcements into requests and events for one listener. */
final class Translator
    implements ToIntBiFunction<String, @Nullable Object[]>,
        BiConsumer<String, @Nullable Object>,
        IntFunction<String>,
        LongBinaryOperator {
  private record Meaning(@Nullable Signature signature, JvmListener.@Nullable Event event) {}

  private static final Map<String, Meaning> MEANINGS = new ConcurrentHashMap<>();

  private final JvmListener listener;
  private final Map<Thread, FilledStat> filling = new ConcurrentHashMap<>();

  Translator(JvmListener listener) {
    this.listener = listener;
  }

  private static Meaning meaning(String hook) {
    Meaning meaning = MEANINGS.get(hook);
    if (meaning == null) {
      meaning = new Meaning(Hooks.signature(hook), Hooks.eventOf(hook));
      MEANINGS.put(hook, meaning);
    }
    return meaning;
  }

  @Override
  public int applyAsInt(String hook, @Nullable Object[] values) {
    if (hook.startsWith(JvmListener.FRAMEWORK)) {
      listener.framework(hook.substring(JvmListener.FRAMEWORK.length()), values);
      return 0;
    }
    if (hook.equals(Bridge.RIGHTS)) {
      return listener.hasOtherUser()
          ? listener.changesRights(
              (int) requireNonNull(values[0]),
              Signature.isNewOwner((int) requireNonNull(values[1])))
          : 0;
    }
    Meaning meaning = meaning(hook);
    if (meaning.event() == JvmListener.Event.ADDS_SHUTDOWN_HOOK) {
      if (values[0] instanceof Thread added
          && (added.getClass() == Thread.class
              || !added.getClass().getName().startsWith("java."))) {
        listener.shutdownHook(added);
      }
      return 0;
    }
    if (meaning.event() == JvmListener.Event.STARTS_VIRTUAL_THREAD) {
      listener.virtualThread((Thread) requireNonNull(values[values.length - 1]));
      return 0;
    }
    if (meaning.event() != null) {
      Object first = values[0];
      listener.event(
          meaning.event(),
          first instanceof String[] command && command.length > 0
              ? command[0]
              : first instanceof Number || first instanceof CharSequence || first instanceof File
                  ? first.toString()
                  : Hooks.method(hook));
      return 0;
    }
    boolean fromJnr = hook.startsWith(Hooks.JNR);
    JavaArguments arguments = new JavaArguments(values, fromJnr);
    Request request;
    try {
      FilledStat stat = fromJnr && listener.hasOtherUser() ? FilledStat.of(hook, arguments) : null;
      if (stat != null) {
        filling.put(Thread.currentThread(), stat);
      }
      if (hook.equals(Hooks.SYSCALL)) {
        Signature numbered = PathCalls.systemCall(arguments.number(0));
        request =
            numbered == null
                ? null
                : new Signature(numbered.operation(), "-" + numbered.layout(), numbered.fixed())
                    .decode(arguments);
      } else if (meaning.signature() != null) {
        request = meaning.signature().decode(arguments);
      } else if (fromJnr && FilledStat.isFilledBy(Hooks.method(hook))) {
        request = null;
      } else {
        throw new IllegalArgumentException("a hook of another Swaprace version");
      }
    } catch (RuntimeException e) {
      listener.event(
          JvmListener.Event.UNREADABLE_CALL, Hooks.method(hook) + " with " + e.getMessage());
      return 0;
    }
    int errno = request == null ? 0 : listener.before(request);
    if (errno != 0 && fromJnr) {
      filling.remove(Thread.currentThread());
      arguments.setJnrErrno(errno);
    }
    return errno;
  }

  @Override
  public void accept(String hook, @Nullable Object outcome) {
    if (meaning(hook).event() == null) {
      listener.after(result(hook, outcome));
    }
    FilledStat stat = filling.isEmpty() ? null : filling.remove(Thread.currentThread());
    if (stat != null && outcome instanceof Number code && code.intValue() == 0) {
      try {
        stat.show(listener);
      } catch (ReflectiveOperationException | RuntimeException e) {
        listener.event(
            JvmListener.Event.UNREADABLE_CALL,
            Hooks.method(hook) + " with a buffer of type " + stat.buffer().getClass().getName());
      }
    }
  }

  @Override
  public long applyAsLong(long device, long inode) {
    return listener.hasOtherUser() && listener.isOtherUsers(device, inode)
        ? StatBuffer.OTHER_USER
        : 0;
  }

  @Override
  public String apply(int errno) {
    return Errno.describe(errno);
  }

  private static String result(String hook, @Nullable Object outcome) {
    if (outcome instanceof Throwable thrown) {
      // The streams write "path (reason)".
      String message = String.valueOf(thrown.getMessage());
      int reason = message.lastIndexOf(" (");
      return reason >= 0 && message.endsWith(")")
          ? message.substring(reason + 2, message.length() - 1)
          : message;
    }
    if (outcome instanceof Number number && number.longValue() < 0) {
      return hook.startsWith(Hooks.DISPATCHER) ? Errno.describe(-number.longValue()) : "failed";
    }
    return outcome == null ? "failed" : outcome.equals(false) ? "false" : "ok";
  }
}
