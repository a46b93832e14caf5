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

  /** Find the language of a script by its name. */
  public static @Nullable Language ofScript(String path) {
    return path.endsWith(".py") ? PYTHON : path.matches("(?s).*\\.[cm]?[jt]sx?") ? NODE : null;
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
