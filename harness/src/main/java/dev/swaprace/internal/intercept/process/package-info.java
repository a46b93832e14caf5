/** The interceptor for other processes: seccomp user notification, with no privilege. */
@NullMarked
package dev.swaprace.internal.intercept.process;

import org.jspecify.annotations.NullMarked;
