package dev.swaprace.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.report.Finding;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The number of jobs changes no verdict and no id. */
@Tag("slow")
class JobsIT {
  @TempDir Path place;

  @Test
  @Tag("bulk")
  void testsThatNeedOnePortRunAlone() throws Exception {
    int port;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    PythonProject project = new PythonProject(place);
    for (String name : List.of("a", "b")) {
      project.user.file(
          name + ".py",
          """
          import os, socket, time
          def save(path):
              if not os.path.islink(path):
                  with socket.socket() as lock:
                      try:
                          lock.bind(("127.0.0.1", %d))
                      except OSError:
                          return
                      time.sleep(0.05)
                      os.close(os.open(path, os.O_WRONLY | os.O_TRUNC))
          """
              .formatted(port));
      project.user.file("test_" + name + ".py", PythonProject.tests(name, "save"));
    }

    List<Finding> alone = project.test("--jobs", "1").expect(1).errors();
    List<Finding> together = project.test("--jobs", "2", "--fresh").expect(1).errors();

    assertThat(together)
        .extracting(each -> each.site().label())
        .containsExactlyInAnyOrder("a.py:10", "b.py:10");
    assertThat(together)
        .extracting(Finding::id)
        .isEqualTo(alone.stream().map(Finding::id).toList());
  }
}
