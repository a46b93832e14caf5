package dev.swaprace.junit;

import dev.swaprace.Scenario;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.platform.commons.annotation.Testable;

/** Run scenario files, or the scenarios of providers, as the tests of this class. */
@Documented
@Testable
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface RaceScenarios {
  /** Name files or directories, from the working directory of the tests. */
  String[] value() default {};

  Class<? extends Scenario.Provider>[] providers() default {};
}
