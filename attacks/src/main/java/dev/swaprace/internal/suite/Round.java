package dev.swaprace.internal.suite;

/** Name the rounds of a suite's search. Each ends before the next begins. */
enum Round {
  /** Each line gets one swap after each of its checks. */
  FIRST_SWAPS,
  /** Each line gets a whole search. */
  LINES,
  /** So does each other way in which tests reach it. */
  WAYS,
  /** And each of its callers, if it leaves to them what becomes of a link. */
  CALLERS
}
