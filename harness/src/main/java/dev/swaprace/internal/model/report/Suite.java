package dev.swaprace.internal.model.report;

import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.note.Note;
import dev.swaprace.internal.system.json.Implied;
import dev.swaprace.internal.system.text.Text;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;

/**
 * State what was raced of the code that a project's existing tests reach.
 *
 * @param tests how many ran
 * @param unreached the file calls in production bytecode that no test reached
 * @param episodes those whose search came to its end
 */
public record Suite(
    int tests,
    List<Reached> sites,
    List<SetAside> setAside,
    List<Unreached> unreached,
    @Implied(written = true) List<Raced> episodes) {
  /** Which site speaks for its line. Another shard may yet race one that this has missed. */
  private static final List<State> FOR_A_LINE =
      List.of(
          State.RACED,
          State.OTHER_SHARD,
          State.NOT_RACED,
          State.ELSEWHERE,
          State.PRIVATE,
          State.LEFT_OUT);

  /** Say what became of a site. Where parts of a run differ, the earliest of these holds. */
  public enum State {
    RACED,
    /** A test reaches it, but no search of it could be completed. */
    NOT_RACED,
    /** It is reached only where no search is made, such as outside any test. */
    ELSEWHERE,
    /** It works only on entries that no attacker can change, so it counts as covered. */
    PRIVATE,
    /** An option leaves it out. */
    LEFT_OUT,
    OTHER_SHARD
  }

  /**
   * Hold a site that a test reached.
   *
   * @param label its line of production code
   * @param line the same with the file's path, so that no other line has that name
   * @param onlyLooks whether it neither opens nor changes a file, nor guards a call that does
   * @param callers the production lines that lead to it, innermost first
   * @param test the one that raced it, or else one that reaches it; or empty
   * @param reason why it was not raced
   * @param key names its line in a way that holds after edits elsewhere; empty in older reports
   * @param functions those of production code on its stack, innermost first
   * @param accepted why it need not be raced, from the file of accepted causes; or empty
   */
  public record Reached(
      String id,
      String label,
      @Implied String line,
      @Implied boolean onlyLooks,
      List<String> callers,
      State state,
      String test,
      String reason,
      @Implied String key,
      @Implied List<String> functions,
      @Implied String accepted) {
    public boolean isCovered() {
      return state == State.RACED || state == State.PRIVATE;
    }

    /** Say whether it should have been raced by this run, and was not. */
    public boolean isMissed() {
      return isUnraced() && accepted.isEmpty();
    }

    /** Say the same, whether or not that is accepted. */
    public boolean isUnraced() {
      return !onlyLooks && (state == State.NOT_RACED || state == State.ELSEWHERE);
    }

    public Reached acceptedFor(String why) {
      return new Reached(
          id, label, line, onlyLooks, callers, state, test, reason, key, functions, why);
    }

    private Reached and(Reached other) {
      Reached best = other.state.compareTo(state) < 0 ? other : this;
      return new Reached(
          id,
          label,
          line,
          onlyLooks && other.onlyLooks,
          callers,
          best.state,
          best.test,
          best.reason,
          key,
          functions,
          best.accepted);
    }
  }

  /**
   * Hold an episode that was raced.
   *
   * @param methods those of production code that its test called
   * @param followsLinksAt as {@link Coverage#followsLinksAt} gives
   */
  public record Raced(
      Example.Test test, List<String> methods, CleanRun clean, List<EntryName> followsLinksAt) {
    public static final Comparator<Raced> BY_TEST =
        Comparator.comparing((Raced raced) -> raced.test.id())
            .thenComparing(raced -> raced.test.line())
            .thenComparing(raced -> raced.test.occurrence());
  }

  /** Name a test that was not used, and say why. */
  public record SetAside(String test, String reason) {}

  /**
   * Point at a call, as in {@code Cache.java:47}, {@code app.Cache.evict} and {@code Files.delete}.
   */
  public record Unreached(String label, String method, String call) {}

  public long count(State state) {
    return sites.stream().filter(site -> site.state() == state).count();
  }

  /** List the lines that need racing, each by the site that says most about it. */
  public List<Reached> lines() {
    Map<String, Reached> lines = new LinkedHashMap<>();
    sites.stream()
        .filter(site -> !site.onlyLooks())
        .forEach(
            site ->
                lines.merge(
                    site.line(),
                    site,
                    BinaryOperator.minBy(
                        Comparator.comparingInt((Reached each) -> FOR_A_LINE.indexOf(each.state()))
                            .thenComparing(each -> !each.isMissed()))));
    return List.copyOf(lines.values());
  }

  /** Give the reason why the run cannot be green, if a line was reached and not raced. */
  public Optional<Note> whyNotWhole() {
    List<String> missed = lines().stream().filter(Reached::isMissed).map(Reached::line).toList();
    return missed.isEmpty()
        ? Optional.empty()
        : Optional.of(
            Note.Topic.LINES_MISSED.note(
                "Not every line was raced: the tests also reach "
                    + Text.few(missed)
                    + ". Follow the step that is given for each, or accept it, as with: swaprace"
                    + " accept "
                    + Text.shell(missed.get(0))
                    + " --reason 'WHY'"));
  }

  /** Put two parts' reasons right for this sum of them, in which one may make up for another. */
  public List<Note> reasonsOfSum(Collection<Note> reasons) {
    return Stream.concat(
            reasons.stream()
                .filter(reason -> reason.topic() != Note.Topic.LINES_MISSED)
                .filter(
                    reason ->
                        count(State.RACED) == 0 || reason.topic() != Note.Topic.NOTHING_RACED),
            whyNotWhole().stream())
        .distinct()
        .toList();
  }

  /**
   * Put two parts of a run together.
   *
   * @param sameTests whether they ran the same tests, as shards do
   */
  public Suite and(Suite other, boolean sameTests) {
    Map<String, Reached> all = new LinkedHashMap<>();
    Stream.concat(sites.stream(), other.sites.stream())
        .forEach(site -> all.merge(site.id(), site, Reached::and));
    return new Suite(
        sameTests ? Math.max(tests, other.tests) : tests + other.tests,
        List.copyOf(all.values()),
        Stream.concat(setAside.stream(), other.setAside.stream()).distinct().toList(),
        unreached.stream().filter(Set.copyOf(other.unreached)::contains).toList(),
        Stream.concat(episodes.stream(), other.episodes.stream())
            .distinct()
            .sorted(Raced.BY_TEST)
            .toList());
  }
}
