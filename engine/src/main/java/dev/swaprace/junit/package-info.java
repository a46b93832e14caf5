/**
 * Race code from tests: {@link dev.swaprace.junit.RaceTest} on a method, or {@link
 * dev.swaprace.junit.Swaprace} inside any other test.
 */
@NullMarked
package dev.swaprace.junit;

import org.jspecify.annotations.NullMarked;
