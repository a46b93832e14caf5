/** What a report says beside its findings. */
@NullMarked
package dev.swaprace.internal.model.note;

import org.jspecify.annotations.NullMarked;
