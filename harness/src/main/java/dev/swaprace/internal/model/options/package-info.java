/** The options that the command line, scenario files and JUnit share. */
@NullMarked
package dev.swaprace.internal.model.options;

import org.jspecify.annotations.NullMarked;
