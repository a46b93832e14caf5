/** The lowest part: system calls, text and JSON. It knows nothing of races. */
@NullMarked
package dev.swaprace.internal.system;

import org.jspecify.annotations.NullMarked;
