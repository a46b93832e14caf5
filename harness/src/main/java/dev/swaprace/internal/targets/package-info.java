/** The kinds of target: a command, a lambda, and a method in a worker JVM. */
@NullMarked
package dev.swaprace.internal.targets;

import org.jspecify.annotations.NullMarked;
