package dev.swaprace.internal.driver;

import static java.util.stream.Collectors.joining;

import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.model.options.RuleName;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.system.text.Paths;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Collect what a scenario's own code asks of the search, as it plays one run. */
public final class Script {
  /** Hold what a program was given. */
  record Started(List<String> arguments, Options options) {}

  private final Map<EntryName, byte[]> supplied = new LinkedHashMap<>();
  private final Set<RuleName> forbidden = EnumSet.noneOf(RuleName.class);
  private final List<String> assertions = new ArrayList<>();
  private final List<Started> started = new ArrayList<>();
  private List<Schedule.Action> actions = List.of();
  private boolean everyCall;

  Script() {}

  public void supply(EntryName name, byte[] content) {
    supplied.put(name, content);
  }

  /** Learn of a command that runs after the race. Directories are left out, as checkouts differ. */
  public void ranAfter(List<String> command) {
    assertions.add(
        command.stream()
            .map(word -> word.startsWith("/") ? Paths.leaf(word) : word)
            .collect(joining(" ")));
  }

  /** Learn what a program is given, so that its secrets stay out of the report. */
  public void starts(List<String> arguments, Options options) {
    started.add(new Started(arguments, options));
  }

  List<Started> started() {
    return List.copyOf(started);
  }

  public void forbid(RuleName rule) {
    forbidden.add(rule);
  }

  /**
   * Put moves in the place of the search; or one with no trigger, to be tried before every call.
   */
  public void follow(List<Schedule.Action> moves, boolean beforeEveryCall) {
    actions = moves;
    everyCall = beforeEveryCall;
  }

  public Map<EntryName, byte[]> supplied() {
    return Collections.unmodifiableMap(supplied);
  }

  List<String> assertions() {
    return List.copyOf(assertions);
  }

  /** Describe the scripted moves as one item, if there are any. */
  List<String> inWords() {
    String moves = Schedule.of(actions).label();
    return actions.isEmpty()
        ? List.of()
        : List.of(everyCall ? moves.replaceFirst("the start$", "each call") : moves);
  }

  public Set<RuleName> forbidden() {
    return Collections.unmodifiableSet(forbidden);
  }

  public List<Schedule.Action> actions() {
    return actions;
  }

  public boolean everyCall() {
    return everyCall;
  }
}
