/** The two interceptors, which stop a target before each call. */
@NullMarked
package dev.swaprace.internal.intercept;

import org.jspecify.annotations.NullMarked;
