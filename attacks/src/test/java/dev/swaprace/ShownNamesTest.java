package dev.swaprace;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** A random name is no secret once another entry holds it. */
class ShownNamesTest {
  /** Create one file exclusively, and then write another, both named after one random text. */
  private static Set<String> harms(String first, UnaryOperator<String> second) {
    return Races.harms(
            Races.search(
                box ->
                    box.race(
                        () -> {
                          String random = UUID.randomUUID().toString();
                          Files.createDirectory(
                              box.root().resolve("private"),
                              PosixFilePermissions.asFileAttribute(
                                  PosixFilePermissions.fromString("rwx------")));
                          Files.createFile(box.root().resolve(first.replace("*", random)));
                          Files.writeString(box.root().resolve(second.apply(random)), "data");
                        }),
                "reach=sticky",
                "moves=squat",
                "depth=1"))
        .stream()
        .filter(harm -> harm.endsWith("adopt"))
        .collect(toSet());
  }

  @Test
  void anEarlierEntryGivesItsNameAway() {
    assertThat(harms("*.lck", random -> random)).containsExactly("error adopt");
    assertThat(harms("job-*", random -> "data-" + random + ".bin")).containsExactly("error adopt");
  }

  @Test
  void aFurtherRandomPartOrAPrivateDirectoryKeepsIt() {
    assertThat(harms("*", random -> random + UUID.randomUUID())).containsExactly("warning adopt");
    assertThat(harms("private/*", random -> random + ".bin")).containsExactly("warning adopt");
  }
}
