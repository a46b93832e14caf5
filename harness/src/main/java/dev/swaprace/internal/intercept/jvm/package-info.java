/** The interceptor that works inside a JVM. It loads no native code. */
@NullMarked
package dev.swaprace.internal.intercept.jvm;

import org.jspecify.annotations.NullMarked;
