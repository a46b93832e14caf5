package dev.swaprace.model;

/** Rank a finding, the worst first. */
public enum Severity {
  ERROR,
  WARNING
}
