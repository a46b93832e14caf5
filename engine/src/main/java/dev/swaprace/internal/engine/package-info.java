/** The JUnit Platform engine. */
@NullMarked
package dev.swaprace.internal.engine;

import org.jspecify.annotations.NullMarked;
