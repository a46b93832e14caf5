/**
 * What is kept out of reports, and the masks that stand in its place. Start at {@link
 * dev.swaprace.internal.model.secret.Withholding}.
 */
@NullMarked
package dev.swaprace.internal.model.secret;

import org.jspecify.annotations.NullMarked;
