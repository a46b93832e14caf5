/** The one form of a call that both interceptors yield. */
@NullMarked
package dev.swaprace.internal.model.call;

import org.jspecify.annotations.NullMarked;
