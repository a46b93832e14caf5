package dev.swaprace.internal.run;

import dev.swaprace.internal.call.Site;
import dev.swaprace.model.Harm;

/**
 * Tie one harm to the call that did it.
 *
 * @param name the entry that stands for the damaged file, relative to the root
 * @param effect the harm in words, as in "deleted &lt;outside&gt;/a"
 * @param call the call's index in the trace, or -1
 */
public record Damage(
    Harm harm, String name, String effect, int call, Site site, boolean throughHardLink) {}
