/**
 * What earlier releases stored, and how it maps to what Swaprace stores today. Only the classes
 * that load a file may use it.
 */
@NullMarked
package dev.swaprace.internal.migration;

import org.jspecify.annotations.NullMarked;
