/** The closed choices that tests and reports speak in. */
@NullMarked
package dev.swaprace.model;

import org.jspecify.annotations.NullMarked;
