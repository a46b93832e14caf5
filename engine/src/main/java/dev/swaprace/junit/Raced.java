package dev.swaprace.junit;

import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Run an ordinary Jupiter test again as a race test, with its {@code @TempDir} as the root.
 *
 * <pre>{@code
 * @Test @Raced
 * void saves(@TempDir Path directory) throws IOException {
 *   new Store(directory).save("a", "text");
 * }
 * }</pre>
 *
 * <p>Once the test has passed, Jupiter runs it again for each schedule, in another JVM, with all
 * its extensions. Only the calls of the code under test are attacked. On a class, it applies to
 * each test.
 */
@Target({ElementType.METHOD, ElementType.TYPE, ElementType.ANNOTATION_TYPE})
@Retention(RetentionPolicy.RUNTIME)
@Inherited
@ExtendWith(RacedExtension.class)
public @interface Raced {
  /** Options of {@code swaprace test}, as in {@code "follows-links=**"}. */
  String[] options() default {};
}
