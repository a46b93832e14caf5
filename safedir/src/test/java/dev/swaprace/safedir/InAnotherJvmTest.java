package dev.swaprace.safedir;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Run what needs a limit, a system or a JDK of its own. */
class InAnotherJvmTest {
  private static final String JAVA = System.getProperty("java.home") + "/bin/java";
  private static final String CLASSES = System.getProperty("java.class.path");

  @TempDir Path temp;

  private String run(String... command) throws Exception {
    List<String> limited =
        new ArrayList<>(List.of("sh", "-c", "ulimit -n 200 && exec \"$@\"", "sh"));
    limited.addAll(List.of(command));
    Process process = new ProcessBuilder(limited).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }

  private String run(Class<?> main, String... flags) throws Exception {
    List<String> command =
        new ArrayList<>(List.of(JAVA, "--enable-native-access=ALL-UNNAMED", "-cp", CLASSES));
    command.addAll(List.of(flags));
    command.addAll(List.of(main.getName(), temp.toString()));
    return run(command.toArray(String[]::new));
  }

  static final class Large {
    public static void main(String[] arguments) throws IOException {
      try (SafeDir safe = SafeDir.open(Path.of(arguments[0]), SafeDir.Option.NO_SYNC)) {
        Path large = safe.asPath().resolve("large");
        try (FileChannel channel = FileChannel.open(large, WRITE, CREATE_NEW)) {
          channel.write(ByteBuffer.wrap(new byte[] {1}), (1L << 30) - 1);
        }
        Path copy = Files.copy(large, large.resolveSibling("copy"));
        System.out.println(Files.size(copy) + " " + Files.mismatch(large, copy));
        Files.delete(copy);
        safe.replace("copy", out -> Files.copy(large, out));
        System.out.println(Files.size(copy) + " " + Files.mismatch(large, copy));
      }
    }
  }

  @Test
  @Tag("slow")
  void aGibibyteIsCopiedInASmallHeap() throws Exception {
    assertThat(run(Large.class, "-Xmx64m")).endsWith("1073741824 -1\n1073741824 -1\n");
  }

  static final class Deep {
    public static void main(String[] arguments) throws IOException {
      try (SafeDir safe = SafeDir.open(Path.of(arguments[0]))) {
        Path tree = safe.asPath().resolve("tree");
        Path bottom = Files.createDirectories(tree.resolve("a-long-name-of-a-level/".repeat(400)));
        Files.writeString(bottom.resolve("file"), "deep");
        try (Stream<Path> all = Files.walk(tree)) {
          System.out.println(all.count() + " " + Files.readString(bottom.resolve("file")));
        }
        SafeDir level = SafeDir.open(bottom);
        for (int depth = 0; depth < 3000; depth++) {
          try (SafeDir above = level) {
            above.mkdir("beside");
            above.mkdir("d");
            level = above.child("d");
          }
        }
        level.close();
        safe.removeTree("tree");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aTreeOfAnyDepthNeedsFewDescriptors(boolean openat2) throws Exception {
    assertThat(run(Deep.class, "-D" + ViewFileSystem.OPENAT2_PROPERTY + "=" + openat2))
        .endsWith("402 deep\n");
    assertThat(temp).isEmptyDirectory();
  }

  static final class Portable {
    public static void main(String[] arguments) throws IOException {
      Path path = Path.of(arguments[0]);
      for (int time = 0; time < 2; time++) {
        System.out.println(catchThrowable(() -> SafeDir.open(path)));
      }
      try (SafeDir any =
          SafeDir.isSupported() ? SafeDir.open(path) : SafeDir.openUnprotected(path)) {
        any.write("file", "text".getBytes(UTF_8));
        System.out.println(any.stopsRaces() + " " + any);
      }
    }
  }

  @Test
  void anotherSystemGetsAClearExceptionAndAFallback() throws Exception {
    assertThat(run(Portable.class, "-Dos.arch=sparc").lines())
        .filteredOn(
            line ->
                line.contains("UnsupportedOperationException: SafeDir needs Linux")
                    && line.contains("isSupported"))
        .hasSize(2);
    String withoutJnr = CLASSES.replaceAll("[^:]*/jnr-ffi[^:]*", "");
    assertThat(run(JAVA, "-cp", withoutJnr, Portable.class.getName(), temp.toString()))
        .contains("UnsupportedOperationException: SafeDir cannot call the C library")
        .endsWith("false SafeDir(" + temp + ", by path: it does not stop races)\n");
    assertThat(temp.resolve("file")).hasContent("text");
  }

  /** Compile some of these tests for Java 8, and give the class path that runs them. */
  private String forJava8(String... names) {
    List<String> arguments =
        new ArrayList<>(List.of("--release", "8", "-cp", CLASSES, "-d", temp + "/classes"));
    for (String name : names) {
      arguments.add("src/test/java/dev/swaprace/safedir/" + name + ".java");
    }
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, arguments.toArray(String[]::new)))
        .isZero();
    return temp + "/classes:" + CLASSES;
  }

  @Test
  @Tag("slow")
  void itDoesAsThePlainFilesOfJava8Do() throws Exception {
    String classes = forJava8("Twins", "RandomSteps");
    String java = System.getenv("SWAPRACE_TOOLS") + "/jdk-8/bin/java";
    assertThat(run(java, "-version")).contains("\"1.8.");
    assertThat(run(java, "-cp", classes, Twins.class.getName(), temp.toString(), "20"))
        .contains("NoSuchFileException", "done");
  }

  /** Java 8 has no StackWalker, and Java 21 takes other steps between two file systems. */
  @ParameterizedTest
  @Tag("slow")
  @ValueSource(strings = {"jdk-8", "jdk-21"})
  void noCopyOrMoveLosesAFileOnAnotherJdk(String jdk) throws Exception {
    String java = System.getenv("SWAPRACE_TOOLS") + "/" + jdk + "/bin/java";
    assertThat(
            run(
                java,
                "-cp",
                forJava8("EveryTransfer"),
                EveryTransfer.class.getName(),
                temp.toString()))
        .contains("IN move key new []", "IN move key other [REPLACE_EXISTING]");
  }
}
