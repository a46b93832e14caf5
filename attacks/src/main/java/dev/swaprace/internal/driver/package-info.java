/** Run a scenario: its clean runs, its sandboxes and its budget. */
@NullMarked
package dev.swaprace.internal.driver;

import org.jspecify.annotations.NullMarked;
