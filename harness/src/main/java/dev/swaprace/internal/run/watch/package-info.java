/** What watches a run: the decoys, the FIFOs and the territories. */
@NullMarked
package dev.swaprace.internal.run.watch;

import org.jspecify.annotations.NullMarked;
