/** Turn the harms of runs into findings: name each, explain it, and confirm it by a replay. */
@NullMarked
package dev.swaprace.internal.finding;

import org.jspecify.annotations.NullMarked;
