package dev.swaprace.internal.report;

/** Choose the words of a fix. */
public enum Language {
  JAVA,
  PYTHON,
  NODE,
  GO,
  SHELL,
  C
}
