package dev.swaprace.internal.model.fix;

/** Choose the words of a fix. */
public enum Language {
  JAVA,
  PYTHON,
  NODE,
  GO,
  SHELL,
  C
}
