/** The kinds of harm: how each is found, and what is said of it. */
@NullMarked
package dev.swaprace.internal.run.harm;

import org.jspecify.annotations.NullMarked;
