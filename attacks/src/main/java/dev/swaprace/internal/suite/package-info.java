/** The search of a project's existing tests: which to run again, and what they add up to. */
@NullMarked
package dev.swaprace.internal.suite;

import org.jspecify.annotations.NullMarked;
