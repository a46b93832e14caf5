/** JSON, for every file that Swaprace stores. */
@NullMarked
package dev.swaprace.internal.system.json;

import org.jspecify.annotations.NullMarked;
