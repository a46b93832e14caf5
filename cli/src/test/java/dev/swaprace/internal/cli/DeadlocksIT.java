package dev.swaprace.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A run whose threads all wait for each other does not use up its time-out. */
@Tag("slow")
class DeadlocksIT {
  @TempDir Path place;

  @Test
  void aJvmThatWaitsForAThreadThatHasFailedIsEnded() throws Exception {
    User user = new User(place);
    String source =
        """
        class Store {
          static void lock(File file) throws Exception {
            var done = new java.util.concurrent.CountDownLatch(1);
            new Thread(() -> {
              try {
                java.nio.file.Files.createFile(file.toPath());
                done.countDown();
              } catch (IOException taken) {}
            }).start();
            done.await();
          }
        }
        public class StoreTest {
          @org.junit.Test public void locks() throws Exception {
            Store.lock(new File(java.nio.file.Files.createTempDirectory("app").toFile(), "lock"));
          }
        }
        """;
    String[] arguments =
        Stream.concat(
                Stream.of("test", "--moves", "symlink", "--timeout", "2m", "--budget", "1m", "--"),
                Stream.of(user.compileStoreTest(source)))
            .toArray(String[]::new);

    User.Result result = user.swaprace(arguments).expect(0);

    assertThat(result.out()).contains("Raced 1 of the 1 line");
    assertThat(result.scenario().schedules()).isPositive();
  }
}
