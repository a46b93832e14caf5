/**
 * Rules that read calls and need no attack. They load no native code, so the agent can use them.
 */
@NullMarked
package dev.swaprace.internal.audit;

import org.jspecify.annotations.NullMarked;
