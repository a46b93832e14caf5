/** Existing tests as targets: what a suite reaches, and how a part of one test is raced. */
@NullMarked
package dev.swaprace.internal.targets.suite;

import org.jspecify.annotations.NullMarked;
