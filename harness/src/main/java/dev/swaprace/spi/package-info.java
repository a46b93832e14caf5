/** What a move of your own implements, and what it may do. */
@NullMarked
package dev.swaprace.spi;

import org.jspecify.annotations.NullMarked;
