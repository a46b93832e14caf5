/** Existing tests as targets: what a suite reaches, and how one test is run again. */
@NullMarked
package dev.swaprace.internal.targets.suite;

import org.jspecify.annotations.NullMarked;
