/** How to fix a redirected call, in each language. */
@NullMarked
package dev.swaprace.internal.model.fix;

import org.jspecify.annotations.NullMarked;
