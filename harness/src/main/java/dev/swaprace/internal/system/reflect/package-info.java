/** Calls into classes that are not known when Swaprace is compiled. */
@NullMarked
package dev.swaprace.internal.system.reflect;

import org.jspecify.annotations.NullMarked;
