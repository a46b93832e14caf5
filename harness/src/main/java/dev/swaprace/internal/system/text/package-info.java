/** Words, names and messages. */
@NullMarked
package dev.swaprace.internal.system.text;

import org.jspecify.annotations.NullMarked;
