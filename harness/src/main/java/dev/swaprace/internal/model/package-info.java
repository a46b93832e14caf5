/** What the other parts speak of: calls, options, schedules, fixes and reports. */
@NullMarked
package dev.swaprace.internal.model;

import org.jspecify.annotations.NullMarked;
