/** Programs and libraries on disk: their sections, symbols and debugging information. */
@NullMarked
package dev.swaprace.internal.system.elf;

import org.jspecify.annotations.NullMarked;
