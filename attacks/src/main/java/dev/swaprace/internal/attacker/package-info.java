/**
 * Choose the next schedules from what a run showed. {@link
 * dev.swaprace.internal.attacker.FollowUps#ALL} lists the ways.
 */
@NullMarked
package dev.swaprace.internal.attacker;

import org.jspecify.annotations.NullMarked;
