/** The content of {@code report.json}. Each record's components are its JSON keys. */
@NullMarked
package dev.swaprace.internal.model.report;

import org.jspecify.annotations.NullMarked;
