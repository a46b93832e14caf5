/** Keep on disk what each JVM of a build has seen, so that they merge and survive a kill. */
@NullMarked
package dev.swaprace.internal.journal;

import org.jspecify.annotations.NullMarked;
