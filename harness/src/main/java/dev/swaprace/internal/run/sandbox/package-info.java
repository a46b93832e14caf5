/** The throw-away directories that runs take place in. */
@NullMarked
package dev.swaprace.internal.run.sandbox;

import org.jspecify.annotations.NullMarked;
