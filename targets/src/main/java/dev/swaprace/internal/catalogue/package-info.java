/** The scenarios of the five systems, each written once, and what each version should give. */
@NullMarked
package dev.swaprace.internal.catalogue;

import org.jspecify.annotations.NullMarked;
