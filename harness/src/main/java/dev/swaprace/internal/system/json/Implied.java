package dev.swaprace.internal.system.json;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Mark a component that is 0, false or empty where a file lacks its key. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.RECORD_COMPONENT)
public @interface Implied {
  /** Say whether the key is written even when it has that value. */
  boolean written() default false;
}
