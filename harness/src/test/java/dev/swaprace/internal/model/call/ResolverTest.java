package dev.swaprace.internal.model.call;

import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.system.linux.Errno;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.linux.Pinned;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Operation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Hold the resolver against the kernel, on generated trees. */
class ResolverTest {
  private static final List<String> NAMES = List.of("a", "b", "c", "d");
  private static final int THIS_PROCESS = (int) ProcessHandle.current().pid();

  @TempDir Path directory;

  private static <T> T any(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** Fill a directory. A link climbs no higher than the top, and then goes down by name alone. */
  private static void grow(Random random, Path top, Path at, int depth, List<Path> directories)
      throws IOException {
    directories.add(at);
    for (String name : NAMES) {
      String down =
          any(random, NAMES)
              + (random.nextBoolean() ? "" : "/" + any(random, NAMES))
              + any(random, List.of("", "", "", "/."));
      switch (random.nextInt(depth < 3 ? 8 : 5)) {
        case 0 -> {}
        case 1 -> Files.createFile(at.resolve(name));
        case 2 -> Pinned.symlink(top + "/" + down, at + "/" + name);
        case 3 -> Pinned.symlink("../".repeat(random.nextInt(depth + 1)) + down, at + "/" + name);
        case 4 -> Pinned.symlink("./" + "../".repeat(random.nextInt(depth + 1)), at + "/" + name);
        default ->
            grow(random, top, Files.createDirectory(at.resolve(name)), depth + 1, directories);
      }
    }
  }

  private static String anyPath(Random random) {
    List<String> parts = new ArrayList<>(List.of(any(random, NAMES)));
    for (int more = random.nextInt(4); more > 0; more--) {
      parts.add(any(random, List.of("a", "b", "c", "d", "a", "b", "..", ".", "")));
    }
    return String.join("/", parts) + any(random, List.of("", "", "", "/", "/."));
  }

  @ParameterizedTest
  @EnumSource
  void itEndsWhereTheKernelDoes(Spelling spelling) throws IOException {
    Map<String, Integer> outcomes = new TreeMap<>();
    for (int seed = 0; seed < 40; seed++) {
      Random random = new Random(seed);
      // The paths may climb a few levels above the tree, and must stay in the temp directory.
      Path top = Files.createDirectories(directory.toRealPath().resolve(seed + "/x/x/x/x"));
      List<Path> directories = new ArrayList<>();
      grow(random, top, top, 0, directories);
      Resolver resolver = new Resolver(directory.toRealPath().toString());
      for (int i = 0; i < 150; i++) {
        Path from = any(random, directories);
        int held = Fs.open(Fs.CWD, from.toString(), Fs.DIRECTORY, 0);
        String path = anyPath(random);
        PathArgument argument =
            switch (spelling) {
              case ABSOLUTE -> new PathArgument(PathArgument.CWD, from + "/" + path);
              case CWD_RELATIVE ->
                  new PathArgument(
                      PathArgument.CWD, Path.of("").toRealPath().relativize(from) + "/" + path);
              case DESCRIPTOR_RELATIVE -> new PathArgument(held, path);
              case PROC_SELF_FD ->
                  new PathArgument(PathArgument.CWD, "/proc/self/fd/" + held + "/" + path);
            };
        assertThat(argument.spelling()).isEqualTo(spelling);
        Request request =
            new Request(
                any(random, List.of(Operation.STAT, Operation.CHOWN)),
                random.nextBoolean() ? Set.of() : Set.of(Flag.NOFOLLOW),
                List.of(argument));
        outcomes.merge(
            compare(resolver, request, "seed " + seed + ", " + request), 1, Integer::sum);
        Fs.close(held);
      }
    }
    assertThat(outcomes)
        .containsOnlyKeys("DIRECTORY", "FILE", "LINK", "ELOOP", "ENOENT", "ENOTDIR")
        .allSatisfy((outcome, count) -> assertThat(count).isGreaterThan(20));
  }

  private static String compare(Resolver resolver, Request request, String what) {
    PathArgument argument = request.paths().get(0);
    Resolver.Walk walk = resolver.walk(request, THIS_PROCESS).get(0);
    int opened =
        Fs.open(
            argument.directory(),
            argument.path(),
            Fs.PATH | (request.flags().isEmpty() ? 0 : Fs.NOFOLLOW),
            0);
    if (opened < 0) {
      // For "file/" the resolver stops at the file, which was looked up before the kernel refused.
      assertThat(walk.kind())
          .as(what)
          .isIn(
              Errno.ENOTDIR.is(opened) ? List.of(Kind.MISSING, Kind.FILE) : List.of(Kind.MISSING));
      return Stream.of(Errno.values())
          .filter(errno -> errno.is(opened))
          .findFirst()
          .orElseThrow()
          .name();
    }
    try {
      assertThat(walk.reached()).as(what).isEqualTo(Fs.readLink("/proc/self/fd/" + opened));
      assertThat(walk.kind()).as(what).isEqualTo(Fs.fstat(opened).kind());
      return walk.kind().name();
    } finally {
      Fs.close(opened);
    }
  }
}
