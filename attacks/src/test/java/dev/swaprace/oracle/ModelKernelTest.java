package dev.swaprace.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.AnnotatedElementContext;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.io.TempDirFactory;

/** The model gives each call the result that a real directory gives it, under any tricks. */
class ModelKernelTest {
  @Test
  void itAgreesWithARealDirectory(@TempDir(factory = InMemory.class) Path directory)
      throws IOException {
    Random random = new Random(1);
    Set<String> outcomes = new HashSet<>();
    int round = 0;
    for (Program program : Grammar.draw(2, 1500)) {
      String base = Files.createDirectory(directory.resolve("" + round++)).toString();
      BruteForce attacker = new BruteForce(program, base);
      List<Trick> tricks = new ArrayList<>();
      for (int count = random.nextInt(4); count > 0; count--) {
        List<Trick> chances = attacker.play(tricks, state -> true).chances();
        if (!chances.isEmpty()) {
          tricks.add(chances.get(random.nextInt(chances.size())));
        }
      }
      ModelKernel model = new ModelKernel();
      attacker.makeBase(model);
      List<String> real = log(new RealKernel(), attacker, program, base, tricks);

      assertThat(log(model, attacker, program, base, tricks))
          .as("%s under %s", program, tricks)
          .isEqualTo(real);
      real.forEach(line -> outcomes.add(line.replaceFirst(" = .*", "")));
    }
    assertThat(outcomes)
        .contains(
            "open errno 40",
            "rmdir errno 20",
            "rename errno 21",
            "connect errno 111",
            "readlink",
            "realpath",
            "write")
        .hasSizeGreaterThan(35);
  }

  /** Run a program, and list the result of each call and then all that the directory holds. */
  private static List<String> log(
      Kernel kernel, BruteForce attacker, Program program, String base, List<Trick> tricks) {
    attacker.setUpInside(kernel);
    attacker.setUpOutside(kernel);
    List<String> log = new ArrayList<>();
    Map<Long, Integer> inodes = new HashMap<>();
    Kernel logged =
        (Kernel)
            Proxy.newProxyInstance(
                Kernel.class.getClassLoader(),
                new Class<?>[] {Kernel.class},
                (proxy, method, arguments) -> {
                  try {
                    Object result = method.invoke(kernel, arguments);
                    // A link that is removed leaves its number to another file on some file
                    // systems.
                    log.add(
                        method.getName()
                            + " = "
                            + (result instanceof Kernel.Status status
                                ? status.type()
                                    + " "
                                    + status.mode()
                                    + " "
                                    + (status.type() == Kernel.Type.LINK
                                        ? 0
                                        : inodes.computeIfAbsent(
                                            status.inode(), inode -> inodes.size()))
                                : result instanceof String ? result : ""));
                    return result;
                  } catch (InvocationTargetException failed) {
                    log.add(method.getName() + " " + failed.getCause().getMessage());
                    throw failed.getCause();
                  }
                });
    int[] calls = {0};
    try {
      new Execution(
              program,
              logged,
              base + "/root",
              base + "/granted",
              (name, follows, crosses) -> BruteForce.playAt(calls[0]++, tricks, kernel))
          .run();
    } catch (Execution.Refusal | Kernel.Failure refused) {
      log.add("refused");
    }
    list(kernel, base, base.length(), log);
    return log;
  }

  private static void list(Kernel kernel, String path, int prefix, List<String> log) {
    Kernel.Type type = kernel.stat(Kernel.NO_DIRECTORY, path, false).type();
    String content = type == Kernel.Type.LINK ? kernel.readlink(Kernel.NO_DIRECTORY, path) : "";
    if (type == Kernel.Type.FILE || type == Kernel.Type.DIRECTORY) {
      int descriptor = kernel.open(Kernel.NO_DIRECTORY, path, Set.of(), 0);
      content = kernel.read(descriptor);
      kernel.close(descriptor);
    }
    log.add("left = " + path.substring(prefix) + " " + type + " " + content);
    if (type == Kernel.Type.DIRECTORY && !content.isEmpty()) {
      Stream.of(content.split(" ")).forEach(name -> list(kernel, path + "/" + name, prefix, log));
    }
  }

  /** A socket's path must be short. */
  static final class InMemory implements TempDirFactory {
    @Override
    public Path createTempDirectory(AnnotatedElementContext element, ExtensionContext context)
        throws IOException {
      return Files.createTempDirectory(Path.of("/dev/shm"), "model");
    }
  }
}
