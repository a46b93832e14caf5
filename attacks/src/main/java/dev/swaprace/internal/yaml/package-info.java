/** Scenario files. */
@NullMarked
package dev.swaprace.internal.yaml;

import org.jspecify.annotations.NullMarked;
