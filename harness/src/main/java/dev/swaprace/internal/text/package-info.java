/** Words, names and messages. */
@NullMarked
package dev.swaprace.internal.text;

import org.jspecify.annotations.NullMarked;
