package dev.swaprace.internal.model.fix;

import org.jspecify.annotations.Nullable;

/** Choose the words of a fix. */
public enum Language {
  JAVA,
  PYTHON,
  NODE,
  GO,
  SHELL,
  C,
  RUST;

  /** Find the language of a source file by its name, among those whose runners are known. */
  public static @Nullable Language ofSource(String path) {
    return switch (path.substring(path.lastIndexOf('.') + 1)) {
      case "py" -> PYTHON;
      case "js", "cjs", "mjs", "jsx", "ts", "cts", "mts", "tsx" -> NODE;
      case "go" -> GO;
      case "rs" -> RUST;
      default -> null;
    };
  }

  /** Find the language that a program of this name runs. */
  public static @Nullable Language ofInterpreter(String name) {
    return switch (name.replaceFirst("[\\d.]+$", "")) {
      case "python", "pypy" -> PYTHON;
      case "node", "nodejs", "bun", "deno" -> NODE;
      case "java" -> JAVA;
      case "go" -> GO;
      case "sh", "bash", "dash", "zsh", "ksh" -> SHELL;
      default -> null;
    };
  }
}
