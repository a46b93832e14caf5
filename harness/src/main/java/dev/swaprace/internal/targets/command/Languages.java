package dev.swaprace.internal.targets.command;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.swaprace.internal.model.fix.Language;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.text.Paths;
import java.util.Objects;

/** Guess a program's language, which only chooses the words of a fix. */
public final class Languages {
  private Languages() {}

  public static Language of(String program) {
    int descriptor = Fs.open(Fs.CWD, program, Fs.NONBLOCK, 0);
    String head =
        new String(Objects.requireNonNullElse(Fs.read(descriptor), new byte[0]), ISO_8859_1);
    Fs.close(descriptor);
    Language named = Language.ofInterpreter(Paths.leaf(program));
    if (named == null && head.startsWith("#!")) {
      for (String word : head.lines().findFirst().orElse("").split("[ /]")) {
        named = named == null ? Language.ofInterpreter(word) : named;
      }
    }
    return named != null ? named : head.contains("Go\0\0") ? Language.GO : Language.C;
  }
}
