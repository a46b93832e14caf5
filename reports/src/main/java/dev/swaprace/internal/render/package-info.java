/** Show a report in every format. {@code ReportFiles} writes them all; {@code Console} prints. */
@NullMarked
package dev.swaprace.internal.render;

import org.jspecify.annotations.NullMarked;
