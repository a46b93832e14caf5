package dev.swaprace.junit;

import dev.swaprace.model.Harm;
import dev.swaprace.model.Reach;
import dev.swaprace.model.Severity;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.platform.commons.annotation.Testable;

/**
 * Run a method once for each schedule, on a new instance of its class. The method takes one {@link
 * dev.swaprace.Sandbox}. An attribute that is left out falls back on the configuration parameter
 * {@code swaprace.<option>}, and then on the command line's default.
 */
@Documented
@Testable
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
public @interface RaceTest {
  /** Say what the attacker can change. Give at most one. */
  Reach[] reach() default {};

  /** Count harm through the root's own path as an error. */
  boolean strictRoot() default false;

  /** Put entries out of reach, as in {@code ".git/**"}. */
  String[] trust() default {};

  /** Say that a harm is intended, as in {@code "read:docs/**"}. */
  String[] allow() default {};

  /** Choose 1 or 2. */
  int depth() default 0;

  String[] moves() default {};

  /** Make the flags of these audit rules errors. */
  String[] forbid() default {};

  /** Name a directory that the root starts as a copy of. */
  String fixture() default "";

  /** Limit the whole test, as in {@code "2m"}. */
  String budget() default "";

  /** Limit one run. */
  String timeout() default "";

  /** Run so many schedules at once. The target must share no state between them. */
  int jobs() default 0;

  /**
   * Say which findings fail the test. Give at most one; for a list, set {@code options =
   * "fail-on=error,exposed"}.
   */
  Severity[] failOn() default {};

  /** Pass only if the scenario is red with each of these harms, and each cause does one of them. */
  Harm[] expectRed() default {};

  /** Make so many runs of the fuzzer in place of the search. It needs jqwik on the class path. */
  int fuzz() default 0;

  /** Fix the fuzzer's seed. */
  String seed() default "";

  /** Set any other option of the command line, as in {@code "env=LANG=C"}. */
  String[] options() default {};
}
