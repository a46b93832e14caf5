/** Attack a program that lives on from run to run, while it serves a client. */
@NullMarked
package dev.swaprace.internal.targets.server;

import org.jspecify.annotations.NullMarked;
