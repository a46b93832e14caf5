package dev.swaprace.internal.suite;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.swaprace.internal.explore.SuiteMemory;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.model.report.Suite;
import dev.swaprace.internal.run.sandbox.Inputs;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.internal.targets.runner.TestCase;
import dev.swaprace.internal.targets.suite.Survey;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keep what searches have shown, and hand back those that a new one would only repeat. In any doubt
 * a search is made again, since a stale green is a false green.
 */
public final class History {
  private static final Duration BETWEEN_SAVES = Duration.ofSeconds(30);

  private final HistoryFile earlier;
  private final SearchKeys keys;
  private final Consumer<HistoryFile> store;
  private final FileStates files = new FileStates();
  private final Map<HistoryFile.State, Integer> states = new LinkedHashMap<>();
  private final List<HistoryFile.Search> searches = new ArrayList<>();
  private final Map<SuiteMemory.Turn, Integer> indexes = new HashMap<>();
  private final Set<HistoryFile.Attempt> attempts = new LinkedHashSet<>();
  private final Map<Integer, Boolean> unchanged = new HashMap<>();
  private HistoryFile.@Nullable End end;
  private Map<String, Integer> times = Map.of();
  private boolean lacksASearch;

  /** The ids from searches that are not kept. A later turn often finds them again. */
  private final Set<String> unkeptFindings = new HashSet<>();

  private long savedAt = System.nanoTime();
  private boolean hasNews;

  /** Take what an earlier run stored, and what stores this run's. */
  public History(HistoryFile earlier, SearchKeys keys, Consumer<HistoryFile> store) {
    this.earlier = earlier;
    this.keys = keys;
    this.store = store;
  }

  /** Take the searches that still hold. */
  interface Taker {
    /** Take one of an episode that has made the same calls again. */
    void take(Candidate candidate, EpisodeSearch.Result result);

    /** Take one of an episode that has not, although nothing that its test reads has changed. */
    void take(TestCase test, HistoryFile.Proof proof, EpisodeSearch.Result result);

    /** Learn that they are all which a whole run has made, and which tests have not changed. */
    void settle(Predicate<TestCase> unchanged);
  }

  /** See {@link TestTimes}. */
  synchronized void steadyTimes(Survey survey) {
    times = TestTimes.steady(survey, earlier.times());
  }

  /** Hand each earlier search that still holds to a taker, in the order in which they were made. */
  synchronized void reuse(
      Survey survey, Collection<Candidate> candidates, SuiteMemory memory, Taker taker) {
    if (earlier.searches().isEmpty()) {
      return;
    }
    Map<String, Candidate> byKey = new HashMap<>();
    candidates.forEach(candidate -> byKey.put(keys.of(candidate), candidate));
    Map<String, TestCase> tests = passing(survey);
    Set<Integer> holding = holding(survey, tests.keySet());
    Map<Integer, SuiteMemory.Turn> reused = new HashMap<>();
    for (int index = 0; index < earlier.searches().size(); index++) {
      if (holding.contains(index)) {
        HistoryFile.Search search = earlier.searches().get(index);
        HistoryFile.Proof proof = search.proof();
        TestCase test = requireNonNull(tests.get(proof.test()));
        SuiteMemory.Turn turn = memory.restore(search.shown());
        reused.put(index, turn);
        EpisodeSearch.Result result =
            new EpisodeSearch.Result(
                search.whole() ? EpisodeSearch.End.WHOLE : EpisodeSearch.End.STARTED,
                "",
                search.report(),
                search.sites());
        add(
            search.key(),
            proof,
            result,
            turn,
            search.reliesOn().stream().map(reused::get).toList(),
            earlierStates(search.inputs()));
        Optional.ofNullable(byKey.get(search.key()))
            .ifPresentOrElse(
                same -> taker.take(same, result), () -> taker.take(test, proof, result));
      }
    }
    if (holdsWhole(holding)) {
      unchangedAttempts().forEach(each -> addAttempt(each.test(), earlierStates(each.inputs())));
      taker.settle(unchangedTests());
    }
  }

  /** Say which tests have nothing new to show, since all the work of a whole run still holds. */
  synchronized Predicate<TestCase> settled(Survey survey) {
    return earlier.end() != null && holdsWhole(holding(survey, passing(survey).keySet()))
        ? unchangedTests()
        : any -> false;
  }

  /** Say why an earlier search did not hold, if one did not. */
  synchronized Optional<String> whyNotReused(Survey survey) {
    Set<String> passing = passing(survey).keySet();
    if (holding(survey, passing).size() == earlier.searches().size()) {
      return Optional.empty();
    }
    List<String> changed =
        earlier.searches().stream()
            .filter(search -> passing.contains(search.proof().test()))
            .flatMapToInt(search -> HistoryFile.bits(search.inputs()).stream())
            .distinct()
            .filter(at -> !unchanged.computeIfAbsent(at, this::isUnchanged))
            .mapToObj(at -> earlier.inputs().get(at).path())
            .map(path -> Paths.within(path, survey.code().here()) ? relative(path, survey) : path)
            .distinct()
            .sorted(Comparator.comparing(path -> path.startsWith("/")))
            .toList();
    return Optional.of(
        changed.isEmpty()
            ? "the tests, their command, its environment, the options or Swaprace have changed"
            : Text.few(changed) + (changed.size() == 1 ? " has" : " have") + " changed");
  }

  private static String relative(String path, Survey survey) {
    String below = Paths.below(path, survey.code().here());
    return below.isEmpty() ? "the list of the project's files" : below;
  }

  private Map<String, TestCase> passing(Survey survey) {
    Map<String, TestCase> tests = new HashMap<>();
    survey.tests().stream()
        .filter(test -> survey.log(test).hasOnlyPassed())
        .forEach(test -> tests.put(keys.of(test), test));
    return tests;
  }

  /** Give the indexes of the earlier searches that still hold. */
  private Set<Integer> holding(Survey survey, Set<String> passing) {
    Set<Integer> holding = new HashSet<>();
    for (int index = 0; index < earlier.searches().size(); index++) {
      HistoryFile.Search search = earlier.searches().get(index);
      if (passing.contains(search.proof().test())
          && survey.sites().keySet().containsAll(search.proof().reached())
          && holding.containsAll(search.reliesOn())
          && areUnchanged(search.inputs())) {
        holding.add(index);
      }
    }
    return holding;
  }

  private boolean holdsWhole(Set<Integer> holding) {
    return earlier.end() != null && holding.size() == earlier.searches().size();
  }

  private Stream<HistoryFile.Attempt> unchangedAttempts() {
    return requireNonNull(earlier.end()).attempts().stream()
        .filter(attempt -> areUnchanged(attempt.inputs()));
  }

  private Predicate<TestCase> unchangedTests() {
    Set<String> tests =
        Stream.concat(
                earlier.searches().stream().map(search -> search.proof().test()),
                unchangedAttempts().map(HistoryFile.Attempt::test))
            .collect(toSet());
    return test -> tests.contains(keys.of(test));
  }

  private List<HistoryFile.State> earlierStates(String inputs) {
    return HistoryFile.bits(inputs).stream().mapToObj(earlier.inputs()::get).toList();
  }

  private boolean areUnchanged(String inputs) {
    return HistoryFile.bits(inputs).stream()
        .allMatch(at -> unchanged.computeIfAbsent(at, this::isUnchanged));
  }

  private boolean isUnchanged(int index) {
    HistoryFile.State state = earlier.inputs().get(index);
    return files
        .of(new Inputs.Input(keys.real(state.path()), state.whole()))
        .equals(state.digest());
  }

  /** Keep a search that has just been made, if all that it depends on is known. */
  void keep(
      Candidate candidate, EpisodeSearch.Searched searched, Map<String, Suite.State> covered) {
    SuiteMemory.Turn turn = searched.turn();
    EpisodeSearch.Result result = turn == null ? null : lasting(searched.result(), turn);
    Optional<List<HistoryFile.State>> inputs = statesOf(searched.inputs());
    boolean known = inputs.isPresent();
    synchronized (this) {
      if (turn != null
          && result != null
          && known
          && indexes.keySet().containsAll(turn.reliedOn())) {
        HistoryFile.Proof proof =
            new HistoryFile.Proof(
                keys.of(candidate.test),
                candidate.episode,
                List.copyOf(candidate.visit.ways.keySet()),
                covered);
        add(keys.of(candidate), proof, result, turn, turn.reliedOn(), inputs.orElseThrow());
        hasNews = true;
      } else if (result != null) {
        lacksASearch = true;
      } else {
        searched.result().report().findings().forEach(each -> unkeptFindings.add(each.id()));
        inputs.ifPresent(all -> addAttempt(keys.of(candidate.test), all));
      }
      // A job in CI is often ended with no warning.
      if (System.nanoTime() - savedAt > BETWEEN_SAVES.toNanos()) {
        save();
      }
    }
  }

  /**
   * Give what a later run may take from a search. One that did not come to its end proves no line,
   * but other searches have left work out for the sake of the harms that it has confirmed.
   */
  private static EpisodeSearch.@Nullable Result lasting(
      EpisodeSearch.Result result, SuiteMemory.Turn turn) {
    if (result.end() == EpisodeSearch.End.WHOLE || result.end() == EpisodeSearch.End.STARTED) {
      return result;
    }
    ScenarioReport report = result.report();
    return turn.shown().harmful()
            && report.typedReasons().stream().noneMatch(Tally::concernsTheSuite)
        ? new EpisodeSearch.Result(EpisodeSearch.End.STARTED, "", report, Map.of())
        : null;
  }

  /** Keep that a test has run alone, to tell its calls from those of others. */
  void keepLoneRun(TestCase test, Supplier<Optional<List<Inputs.Input>>> inputs) {
    Optional<List<HistoryFile.State>> known = statesOf(inputs);
    synchronized (this) {
      known.ifPresent(all -> addAttempt(keys.of(test), all));
    }
  }

  /** A file may also be edited while it is digested. */
  private Optional<List<HistoryFile.State>> statesOf(
      Supplier<Optional<List<Inputs.Input>>> inputs) {
    return inputs
        .get()
        .map(all -> all.stream().map(this::stateOf).toList())
        .filter(any -> inputs.get().isPresent());
  }

  private HistoryFile.State stateOf(Inputs.Input input) {
    return new HistoryFile.State(keys.stored(input.path()), input.whole(), files.of(input));
  }

  private void add(
      String key,
      HistoryFile.Proof proof,
      EpisodeSearch.Result result,
      SuiteMemory.Turn turn,
      Collection<SuiteMemory.Turn> reliedOn,
      List<HistoryFile.State> inputs) {
    indexes.put(turn, searches.size());
    ScenarioReport report = result.report();
    searches.add(
        new HistoryFile.Search(
            key,
            stored(inputs),
            reliedOn.stream().map(indexes::get).sorted().toList(),
            result.end() == EpisodeSearch.End.WHOLE,
            proof,
            result.sites(),
            turn.shown(),
            keys.stored(report)));
  }

  private void addAttempt(String test, List<HistoryFile.State> inputs) {
    attempts.add(new HistoryFile.Attempt(test, stored(inputs)));
  }

  private String stored(List<HistoryFile.State> inputs) {
    BitSet bits = new BitSet();
    inputs.forEach(state -> bits.set(states.computeIfAbsent(state, unused -> states.size())));
    return HistoryFile.text(bits);
  }

  /** Learn that nothing is left to race. */
  synchronized void complete() {
    searches.stream()
        .flatMap(search -> search.report().findings().stream())
        .forEach(finding -> unkeptFindings.remove(finding.id()));
    end =
        lacksASearch || !unkeptFindings.isEmpty()
            ? null
            : new HistoryFile.End(List.copyOf(attempts));
    hasNews |= !searches.isEmpty() && !Objects.equals(end, earlier.end());
  }

  /** Store it, if it has news. */
  synchronized void save() {
    if (hasNews) {
      store.accept(
          new HistoryFile(
              HistoryFile.VERSION,
              List.copyOf(states.keySet()),
              List.copyOf(searches),
              end,
              times));
    }
    hasNews = false;
    savedAt = System.nanoTime();
  }
}
