package dev.swaprace.internal.model.call;

import dev.swaprace.model.Kind;
import dev.swaprace.model.Role;

/**
 * Record one entry of a territory that a call looks up.
 *
 * @param entry its name, the same in every run
 * @param path where it lies in this run
 * @param inReach whether the attacker can change it at this moment
 * @param unguessable whether its name is random and has not existed yet
 */
public record Step(
    EntryName entry,
    String path,
    Role role,
    Kind kind,
    int mode,
    boolean empty,
    boolean inReach,
    boolean unguessable) {}
