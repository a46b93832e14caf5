package dev.swaprace.internal.targets.command;

import dev.swaprace.internal.intercept.process.ProcessInterceptor;
import dev.swaprace.internal.intercept.process.Sessions;
import dev.swaprace.internal.intercept.stack.Binaries;
import dev.swaprace.internal.model.fix.Language;
import java.util.HashMap;
import java.util.Map;

/** Remember what need be learnt only once about the programs of a job. */
public final class Programs implements AutoCloseable {
  public final Binaries binaries = new Binaries();
  private final Map<String, Language> languages = new HashMap<>();
  private boolean tested;

  public void requireInterceptor(Sessions sessions) {
    if (!tested) {
      ProcessInterceptor.selfTest(sessions);
      tested = true;
    }
  }

  Language languageOf(String program) {
    return languages.computeIfAbsent(program, Languages::of);
  }

  @Override
  public void close() {
    binaries.close();
  }
}
