/** The options that the command line, scenario files and JUnit share. */
@NullMarked
package dev.swaprace.internal.options;

import org.jspecify.annotations.NullMarked;
