/** The decoys, and the judging of a run by what became of them. */
@NullMarked
package dev.swaprace.internal.judge;

import org.jspecify.annotations.NullMarked;
