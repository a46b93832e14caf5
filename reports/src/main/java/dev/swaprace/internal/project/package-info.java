/** Read what a report says of the user's project: its commit, and the source of each finding. */
@NullMarked
package dev.swaprace.internal.project;

import org.jspecify.annotations.NullMarked;
