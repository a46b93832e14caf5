package dev.swaprace.safedir;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SameAsPlainTest {
  @TempDir Path temp;

  @AfterEach
  void useTheKernelsBest() {
    System.clearProperty(ViewFileSystem.OPENAT2_PROPERTY);
  }

  @ParameterizedTest
  @CsvSource({"true,true,0", "true,false,100", "false,true,200", "false,false,300"})
  void randomOperationsGiveTheSameResultsAndExceptions(String openat2, boolean links, int first)
      throws IOException {
    System.setProperty(ViewFileSystem.OPENAT2_PROPERTY, openat2);
    Twins twins = new Twins();
    for (int seed = first; seed < first + 20; seed++) {
      twins.compare(temp, seed, links);
    }
    assertThat(twins.outcomes)
        .contains(
            "done",
            "NoSuchFileException",
            "FileAlreadyExistsException",
            "DirectoryNotEmptyException",
            "NotDirectoryException",
            "NotLinkException",
            "FileSystemException");
  }

  @Test
  void pathsHaveTheSameSyntax() throws IOException {
    List<String> samples =
        List.of("", ".", "..", "/", "a", "a/b", "/a/b/", "a//../c", "%41/%", "/a/./b c", "a-b");
    try (SafeDir safe = SafeDir.open(temp)) {
      for (String one : samples) {
        for (String other : samples) {
          assertThat(syntax(safe.asPath().getFileSystem(), one, other))
              .isEqualTo(syntax(temp.getFileSystem(), one, other));
        }
      }
    }
  }

  private static String syntax(FileSystem system, String one, String other) {
    Path a = system.getPath(one);
    Path b = system.getPath(other);
    List<Path> names = new ArrayList<>();
    a.forEach(names::add);
    return Arrays.asList(
            names,
            a.getRoot(),
            a.getParent(),
            a.getFileName(),
            a.normalize(),
            system.getPath(one, other),
            a.resolve(b),
            a.resolve(other),
            a.resolveSibling(other),
            a.startsWith(b),
            a.endsWith(other),
            a.equals(b),
            Integer.signum(a.compareTo(b)),
            system.getPathMatcher("glob:*/b").matches(a),
            catchThrowable(() -> a.relativize(b)) == null ? a.relativize(b) : "no way")
        .toString();
  }
}
