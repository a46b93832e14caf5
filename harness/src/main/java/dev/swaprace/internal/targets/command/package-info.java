/** Targets that are programs, and the surroundings that they start in. */
@NullMarked
package dev.swaprace.internal.targets.command;

import org.jspecify.annotations.NullMarked;
