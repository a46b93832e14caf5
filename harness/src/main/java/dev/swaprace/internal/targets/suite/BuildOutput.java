package dev.swaprace.internal.targets.suite;

import dev.swaprace.internal.model.call.Resolver;
import dev.swaprace.internal.run.sandbox.Fixture;
import dev.swaprace.internal.run.sandbox.Trees;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.Opcodes;

/** Read the files of one entry of a class path, which is a jar or a directory. */
public final class BuildOutput {
  private static final int MAJOR_VERSION = 7;

  private BuildOutput() {}

  /** Hand over the name and the content of each file that is wanted. */
  public static void read(String place, Predicate<String> wanted, BiConsumer<String, byte[]> taker)
      throws IOException {
    if (new File(place).isFile()) {
      try (ZipFile jar = new ZipFile(place)) {
        for (ZipEntry entry : Collections.list(jar.entries())) {
          if (wanted.test(entry.getName())) {
            taker.accept(entry.getName(), jar.getInputStream(entry).readAllBytes());
          }
        }
      }
      return;
    }
    for (String name : Trees.survey(Resolver.realPath(place), Fixture.MAX_ENTRIES * 10).keySet()) {
      if (wanted.test(name) && new File(place, name).isFile()) {
        taker.accept(name, Files.readAllBytes(Path.of(place, name)));
      }
    }
  }

  public static String className(String file) {
    return file.replaceFirst("\\.class$", "").replace('/', '.');
  }

  /**
   * ASM refuses class files that are newer than itself, though it needs nothing new to scan one.
   */
  public static ClassReader reader(byte[] bytes) {
    bytes[MAJOR_VERSION] = (byte) Math.min(bytes[MAJOR_VERSION], Opcodes.V17);
    return new ClassReader(bytes);
  }
}
