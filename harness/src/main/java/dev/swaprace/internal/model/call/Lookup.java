package dev.swaprace.internal.model.call;

import dev.swaprace.model.Kind;
import java.util.List;

/**
 * Record how one path of a call resolved.
 *
 * @param name what the path names, the same in every run and every spelling
 * @param occurrence which call of this operation on this name it is, from 1
 * @param named the real path of its last component, not followed
 * @param reached the real path that the call acts on
 * @param kind what lies at the reached path before the call
 */
public record Lookup(
    EntryName name, int occurrence, String named, String reached, Kind kind, List<Step> steps) {}
