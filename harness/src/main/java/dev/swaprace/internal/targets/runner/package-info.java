/** The test runners: how each names its tests, tells their code, and runs one of them again. */
@NullMarked
package dev.swaprace.internal.targets.runner;

import org.jspecify.annotations.NullMarked;
