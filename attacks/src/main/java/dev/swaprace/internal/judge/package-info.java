/**
 * Say how much a harm counts and why the target suffers it, by runs in which the move is planted.
 * {@link dev.swaprace.internal.judge.Judge} is the way in.
 */
@NullMarked
package dev.swaprace.internal.judge;

import org.jspecify.annotations.NullMarked;
