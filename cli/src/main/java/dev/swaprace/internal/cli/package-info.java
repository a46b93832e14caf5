/** The {@code swaprace} command. */
@NullMarked
package dev.swaprace.internal.cli;

import org.jspecify.annotations.NullMarked;
