package dev.swaprace.internal.model.report;

import dev.swaprace.internal.model.call.EntryName;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Say what a clean run achieved, whichever calls it used, so that a fix leaves it the same. A
 * deleted directory stands for all that it held.
 *
 * @param writes the files that got content
 * @param creates the other new entries
 * @param alters the entries that only got other attributes
 * @param reads the files that were read or run, the listings, and the sockets connected to
 * @param changes whether it changed anything in the sandbox, even for a moment
 */
public record Work(
    List<EntryName> deletes,
    List<EntryName> writes,
    List<EntryName> creates,
    List<EntryName> alters,
    List<EntryName> reads,
    boolean changes) {
  public static final Work NONE =
      new Work(List.of(), List.of(), List.of(), List.of(), List.of(), false);

  /** Keep what another run did too. */
  public Work sharedWith(Work other) {
    return combine(
        other,
        (these, those) -> these.stream().filter(Set.copyOf(those)::contains),
        changes && other.changes);
  }

  /** Add what another run did. */
  public Work and(Work other) {
    return combine(
        other,
        (these, those) -> Stream.concat(these.stream(), those.stream()),
        changes || other.changes);
  }

  /** Give its entries other names. */
  public Work renamed(UnaryOperator<EntryName> name) {
    return combine(this, (these, same) -> these.stream().map(name), changes);
  }

  private Work combine(
      Work other,
      BiFunction<List<EntryName>, List<EntryName>, Stream<EntryName>> how,
      boolean changed) {
    Function<Function<Work, List<EntryName>>, List<EntryName>> both =
        part -> how.apply(part.apply(this), part.apply(other)).distinct().sorted().toList();
    return new Work(
        both.apply(Work::deletes),
        both.apply(Work::writes),
        both.apply(Work::creates),
        both.apply(Work::alters),
        both.apply(Work::reads),
        changed);
  }
}
