/**
 * The stack of a command's stopped call. {@link dev.swaprace.internal.intercept.stack.Stacks} picks
 * a {@code StackReader} for each process.
 */
@NullMarked
package dev.swaprace.internal.intercept.stack;

import org.jspecify.annotations.NullMarked;
