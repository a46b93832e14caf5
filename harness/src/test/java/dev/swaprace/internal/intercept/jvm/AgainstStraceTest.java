package dev.swaprace.internal.intercept.jvm;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.call.Flag;
import dev.swaprace.internal.model.call.PathCalls;
import dev.swaprace.internal.model.call.Signature;
import dev.swaprace.model.Operation;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import net.bytebuddy.agent.ByteBuddyAgent;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Hold the interceptor against what the kernel was really asked. */
class AgainstStraceTest {
  private static final Set<Operation> RESOLVING =
      Set.of(Operation.READLINK, Operation.STAT, Operation.ACCESS);

  /**
   * The native methods that make several system calls under one hook. docs/limits.md has the same
   * list.
   */
  private static final Map<String, Set<Operation>> SEVERAL_IN_ONE =
      Map.of(
          "File.delete",
          Set.of(Operation.UNLINK, Operation.RMDIR),
          "File.setWritable",
          Set.of(Operation.STAT),
          "File.setReadable",
          Set.of(Operation.STAT),
          "File.setExecutable",
          Set.of(Operation.STAT),
          "File.setReadOnly",
          Set.of(Operation.STAT),
          "File.setLastModified",
          Set.of(Operation.STAT),
          "System.load",
          Set.of(Operation.STAT, Operation.OPEN));

  private static final Pattern LINE = Pattern.compile("^\\d+ +(\\w+)\\((.*)");

  private record Made(Operation operation, Set<Flag> flags) {
    static Made parse(String word) {
      String[] parts = word.split("[:+]");
      // EITHER says that one hook stands for two system calls.
      return new Made(
          Operation.valueOf(parts[0]),
          Stream.of(parts)
              .skip(1)
              .map(Flag::valueOf)
              .filter(flag -> flag != Flag.EITHER)
              .collect(toSet()));
    }
  }

  /** Read the flags from strace's own words, and not through the table under test. */
  private static Set<Flag> flags(String name, String line) {
    Map<String, Flag> words =
        Map.of(
            "O_WRONLY|O_RDWR",
            Flag.WRITE,
            "O_WRONLY",
            Flag.WRITE_ONLY,
            "O_CREAT",
            Flag.CREATE,
            "O_EXCL",
            Flag.EXCLUSIVE,
            "O_TRUNC",
            Flag.TRUNCATE,
            "O_APPEND",
            Flag.APPEND,
            "O_DIRECTORY",
            Flag.DIRECTORY,
            "O_PATH",
            Flag.PATH,
            "O_NOFOLLOW|AT_SYMLINK_NOFOLLOW|IN_DONT_FOLLOW",
            Flag.NOFOLLOW,
            "AT_SYMLINK_FOLLOW",
            Flag.FOLLOW);
    Set<Flag> flags = EnumSet.noneOf(Flag.class);
    words.forEach(
        (word, flag) -> {
          if (Pattern.compile("\\b(" + word + ")\\b").matcher(line).find()) {
            flags.add(flag);
          }
        });
    if (name.matches("l(stat|chown|[a-z]+xattr)") && !name.equals("listxattr")) {
      flags.add(Flag.NOFOLLOW);
    }
    if (name.matches("l?chown|fchownat") && !line.contains("\", -1, ")) {
      flags.add(Flag.NEW_OWNER);
    }
    return flags;
  }

  @Test
  void everyPublicPathOperationIsIntercepted(@TempDir Path work) throws Exception {
    Assumptions.assumeTrue(new File("/usr/bin/strace").canExecute(), "strace is not installed");
    Path log = work.resolve("strace");
    Path seen = work.resolve("seen");
    Process child =
        new ProcessBuilder(
                "strace",
                "-f",
                "--seccomp-bpf",
                "-s",
                "300",
                "-e",
                "trace=%file,bind,connect",
                "-o",
                log.toString(),
                System.getProperty("java.home") + "/bin/java",
                "-XX:TieredStopAtLevel=1",
                "-javaagent:" + Path.of(ClassFiles.location(ByteBuddyAgent.class).toURI()),
                "-cp",
                System.getProperty("java.class.path"),
                EveryPathOperation.class.getName(),
                Files.createDirectory(work.resolve("c")).toString())
            .directory(work.toFile())
            .redirectOutput(seen.toFile())
            .redirectError(work.resolve("errors").toFile())
            .start();
    assertThat(child.waitFor()).as(Files.readString(work.resolve("errors"))).isZero();

    Map<String, List<Made>> kernel = kernelCalls(log);
    Set<String> misread = new TreeSet<>();
    Set<Flag> compared = EnumSet.noneOf(Flag.class);
    Set<String> missed = new TreeSet<>();
    Set<String> exercised = new TreeSet<>();
    for (String line : Files.readAllLines(seen)) {
      List<String> words = List.of(line.strip().split(" "));
      List<Made> asked = kernel.getOrDefault(words.get(0), List.of());
      List<Operation> unseen = new ArrayList<>(asked.stream().map(Made::operation).toList());
      if (!unseen.isEmpty()) {
        exercised.add(words.get(1));
      }
      List<Made> recorded = words.stream().skip(2).map(Made::parse).toList();
      List<Operation> intercepted = recorded.stream().map(Made::operation).toList();
      for (Made call : recorded) {
        List<Made> alike =
            asked.stream().filter(other -> other.operation() == call.operation()).toList();
        boolean alone = alike.size() == Collections.frequency(intercepted, call.operation());
        if (!alike.isEmpty()
            && (alone
                ? Collections.frequency(alike, call) != Collections.frequency(recorded, call)
                : !alike.contains(call))) {
          misread.add(words.get(1) + " made " + alike + ", recorded as " + call);
        }
        compared.addAll(alike.isEmpty() ? Set.of() : call.flags());
      }
      intercepted.forEach(unseen::remove);
      if (intercepted.contains(Operation.REALPATH)) {
        unseen.removeAll(RESOLVING);
      }
      if (!intercepted.isEmpty()) {
        unseen.removeAll(SEVERAL_IN_ONE.getOrDefault(words.get(1), Set.of()));
      }
      if (!unseen.isEmpty()) {
        missed.add(words.get(1) + " made " + unseen + " beyond " + intercepted);
      }
    }
    assertThat(missed).isEmpty();
    assertThat(misread).isEmpty();
    assertThat(compared)
        .contains(
            Flag.NOFOLLOW,
            Flag.WRITE,
            Flag.CREATE,
            Flag.EXCLUSIVE,
            Flag.TRUNCATE,
            Flag.APPEND,
            Flag.DIRECTORY);
    assertThat(exercised)
        .hasSizeGreaterThan(100)
        .contains(
            "Files.move",
            "Files.walkFileTree",
            "Files.setOwner",
            "File.createTempFile",
            "File.renameTo",
            "Path.register",
            "Path.toRealPath",
            "SecureDirectoryStream.move",
            "ZipFile.new",
            "RandomAccessFile.new",
            "socket.bind");
  }

  private static Map<String, List<Made>> kernelCalls(Path log) throws IOException {
    Map<String, List<Made>> calls = new HashMap<>();
    String current = "0";
    for (String line : Files.readAllLines(log, ISO_8859_1)) {
      Matcher call = LINE.matcher(line);
      if (line.contains(EveryPathOperation.MARK)) {
        current = line.replaceFirst(".*" + EveryPathOperation.MARK + "(\\d+).*", "$1");
      } else if (call.matches() && call.group(2).contains("case-") && !current.equals("0")) {
        Signature signature = PathCalls.function(call.group(1).replace("newfstatat", "fstatat"));
        assertThat(signature).as("the table has " + line).isNotNull();
        calls
            .computeIfAbsent(current, key -> new ArrayList<>())
            .add(
                new Made(
                    line.contains("AT_REMOVEDIR") ? Operation.RMDIR : signature.operation(),
                    flags(call.group(1), line)));
      }
    }
    return calls;
  }
}
