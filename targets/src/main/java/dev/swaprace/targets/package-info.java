/**
 * Five real components that had races, each vulnerable and fixed behind one interface. An
 * implementation of your own, listed for {@code ServiceLoader}, gets the same scenarios.
 */
@NullMarked
package dev.swaprace.targets;

import org.jspecify.annotations.NullMarked;
