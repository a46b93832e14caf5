package dev.swaprace.internal.targets.inprocess;

import dev.swaprace.internal.intercept.jvm.JvmInterceptor;
import dev.swaprace.internal.intercept.jvm.Stragglers;
import net.bytebuddy.agent.ByteBuddyAgent;
import org.jspecify.annotations.Nullable;

/**
 * Hold this JVM's hooks, which are installed at first use, and what a job has learnt of its
 * threads.
 */
public final class ThisJvm {
  private final Stragglers stragglers = new Stragglers();
  private @Nullable JvmInterceptor interceptor;

  JvmInterceptor interceptor() {
    if (interceptor == null) {
      interceptor = JvmInterceptor.install(ByteBuddyAgent::install);
    }
    return interceptor;
  }

  Stragglers stragglers() {
    return stragglers;
  }
}
