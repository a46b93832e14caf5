/** The formats that a report or a comparison is written in. */
@NullMarked
package dev.swaprace.internal.render;

import org.jspecify.annotations.NullMarked;
