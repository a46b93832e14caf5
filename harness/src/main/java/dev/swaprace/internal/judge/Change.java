package dev.swaprace.internal.judge;

import dev.swaprace.model.Harm;

/**
 * Record harm that was done to one file.
 *
 * @param path where that file lies in this run
 * @param effect the harm in words, as in "deleted"
 */
public record Change(Harm harm, String path, String effect, boolean throughHardLink) {}
