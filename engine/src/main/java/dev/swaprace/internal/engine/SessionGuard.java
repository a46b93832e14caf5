package dev.swaprace.internal.engine;

import java.util.Optional;
import org.junit.platform.launcher.LauncherSession;
import org.junit.platform.launcher.LauncherSessionListener;

/** Fail a run of tests for what no single test can know. The launcher finds this class. */
public final class SessionGuard implements LauncherSessionListener {
  @Override
  @SuppressWarnings("SystemOut")
  public void launcherSessionOpened(LauncherSession session) {
    JunitVersions.mismatch().ifPresent(System.err::println);
  }

  @Override
  public void launcherSessionClosed(LauncherSession session) {
    // As the last error, it is the one that the build tool shows.
    JunitVersions.takeBlame()
        .ifPresent(
            remedy -> {
              throw Execution.plain(remedy);
            });
    Optional<String> id = Settings.fromSystem().get("replay");
    if (Replays.takeUnanswered() && id.isPresent()) {
      throw Replays.nothingRan(id.get());
    }
  }
}
