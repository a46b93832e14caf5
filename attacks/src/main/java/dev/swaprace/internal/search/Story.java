package dev.swaprace.internal.search;

import dev.swaprace.internal.call.Call;
import dev.swaprace.internal.report.Example;
import dev.swaprace.internal.report.Finding;
import dev.swaprace.internal.report.Fixes;
import dev.swaprace.internal.report.Schedule;
import dev.swaprace.internal.run.Damage;
import dev.swaprace.internal.run.Fired;
import dev.swaprace.internal.run.RunResult;
import dev.swaprace.internal.text.Paths;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Operation;
import dev.swaprace.model.Reach;
import dev.swaprace.model.Timing;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Tell a finding from the run that replayed it. */
final class Story {
  private static final String OWNERS =
      "The attacker ran as the target's user, so a defence that checks owners cannot be modelled.";

  private Story() {}

  static Finding tell(Sighting sighting, Timing timing, int count, RunResult run, Reach reach) {
    Damage damage = sighting.damage();
    List<Schedule.Action> actions = sighting.schedule().actions();
    List<String> caveats = new ArrayList<>();
    if (damage.throughHardLink()) {
      caveats.add(
          "It takes a hard link to another user's file, which fs.protected_hardlinks forbids on"
              + " most systems.");
    }
    if (!actions.isEmpty()
        && (reach == Reach.STICKY || damage.throughHardLink() || damage.harm() == Harm.ADOPT)) {
      caveats.add(OWNERS);
    }
    if (reach == Reach.STICKY
        && actions.stream().anyMatch(action -> action.move().equals("symlink"))) {
      caveats.add(
          "Where fs.protected_symlinks is set, another user's link in a sticky directory is not"
              + " followed; the name can still be squatted.");
    }
    boolean throughLeaf =
        damage.call() >= 0
            && run.trace().get(damage.call()).subject().kind() != Kind.DIRECTORY
            && actions.stream().anyMatch(action -> action.entry().equals(damage.name()));
    return new Finding(
        Finding.id(sighting.cause(), sighting.severity()),
        sighting.cause(),
        damage.harm(),
        sighting.severity(),
        timing,
        null,
        title(damage.harm()) + (damage.throughHardLink() ? ", through a hard link" : ""),
        cwe(damage, timing),
        count,
        damage.site(),
        needs(actions),
        Fixes.of(damage.harm(), run.language(), throughLeaf, damage.throughHardLink()),
        caveats,
        new Example(
            sighting.rank(),
            sighting.schedule(),
            timeline(damage, run),
            run.treeBefore(),
            run.treeAfter()),
        null);
  }

  private static String title(Harm harm) {
    return switch (harm) {
      case CREATE -> "creates a file outside the root";
      case OVERWRITE -> "overwrites a file outside the root";
      case DELETE -> "deletes a file outside the root";
      case ATTRIBUTES -> "changes the attributes of a file outside the root";
      case READ -> "reads a file or directory outside the root";
      case ASSERTION -> "breaks the scenario's own assertion";
      case HANG -> "can be made to hang";
      case ADOPT -> "writes into something that the attacker made";
      case EXPOSED -> "creates something that other users can read or write";
      case DESCRIPTOR_LEAK -> "leaves a descriptor open";
      case AUDIT -> "makes a call that could be redirected";
    };
  }

  private static int cwe(Damage damage, Timing timing) {
    return switch (damage.harm()) {
      case ASSERTION, AUDIT -> 367;
      case HANG -> 400;
      case ADOPT -> 377;
      case EXPOSED -> 378;
      case DESCRIPTOR_LEAK -> 775;
      default -> damage.throughHardLink() ? 62 : timing == Timing.RACE ? 363 : 59;
    };
  }

  private static String needs(List<Schedule.Action> actions) {
    Set<String> directories = new LinkedHashSet<>();
    Set<String> failures = new LinkedHashSet<>();
    for (Schedule.Action action : actions) {
      if (action.move().equals("fail")) {
        failures.add("a call that fails with " + action.variant().toUpperCase(Locale.ROOT));
      } else {
        directories.add(directoryOf(action.entry()));
      }
    }
    List<String> parts = new ArrayList<>(failures);
    if (!directories.isEmpty()) {
      parts.add(0, "write access to " + String.join(" and ", directories));
    }
    return parts.isEmpty()
        ? "no move: the clean run does it in <root>"
        : String.join(", and ", parts);
  }

  static String directoryOf(String entry) {
    return entry.equals(".")
        ? "the parent of <root>"
        : entry.equals("..")
            ? "a directory above the parent of <root>"
            : Paths.join("<root>", Paths.parent(entry));
  }

  private static List<Example.Event> timeline(Damage damage, RunResult run) {
    List<Call> trace = run.trace();
    Map<Integer, Example.Part> shown = new TreeMap<>();
    for (Fired fired : run.fired()) {
      int use = fired.call();
      while (use < trace.size()
          && (use < 0
              || (fired.call() < 0 && trace.get(use).step(fired.action().entry()) == null))) {
        use++;
      }
      if (use < trace.size()) {
        shown.put(
            use,
            trace.get(use).request().checks() && use != damage.call()
                ? Example.Part.CHECK
                : Example.Part.USE);
      }
      int check = checkBefore(trace, fired.call(), fired.action().entry());
      if (check >= 0) {
        shown.putIfAbsent(check, Example.Part.CHECK);
      }
    }
    if (damage.call() >= 0) {
      // The call that did the harm is also the use, where the move came just before it.
      shown.put(
          damage.call(),
          shown.get(damage.call()) == Example.Part.USE ? Example.Part.USE : Example.Part.HARM);
    }
    List<Example.Event> events = new ArrayList<>();
    Deque<Fired> moves = new ArrayDeque<>(run.fired());
    shown.forEach(
        (index, part) -> {
          while (!moves.isEmpty() && moves.peek().call() <= index) {
            events.add(event(moves.remove().action()));
          }
          Call call = trace.get(index);
          boolean failed = !call.result().isEmpty() && !call.result().equals("ok");
          events.add(
              new Example.Event(
                  part,
                  call.verb(),
                  call.names(),
                  call.site(),
                  index == damage.call()
                      ? damage.effect()
                      : failed ? "gave: " + call.result() : ""));
        });
    moves.forEach(fired -> events.add(event(fired.action())));
    if (damage.call() < 0) {
      events.add(
          new Example.Event(
              Example.Part.HARM,
              damage.harm() == Harm.ASSERTION ? "assert" : "then",
              "",
              damage.site(),
              damage.effect()));
    }
    return events;
  }

  /**
   * Find the call that the target relied on: its last check of the entry, or else its last call on
   * it.
   */
  private static int checkBefore(List<Call> trace, int move, String entry) {
    int fallback = -1;
    for (int i = move - 1; i >= 0; i--) {
      Call call = trace.get(i);
      boolean itself = call.subject().name().equals(entry);
      if (call.step(entry) != null
          && call.request().checks()
          && (itself || call.operation() == Operation.REALPATH)) {
        return i;
      }
      if (itself && fallback < 0) {
        fallback = i;
      }
    }
    return fallback;
  }

  private static Example.Event event(Schedule.Action action) {
    String entry =
        action.entry().equals(".")
            ? "<root>"
            : action.entry().equals("..") ? "<root>/.." : action.entry();
    return switch (action.move()) {
      case "symlink" ->
          new Example.Event(
              Example.Part.MOVE,
              action.before() == null ? "plant" : "swap",
              entry + " -> " + Paths.join("<outside>", action.entry()),
              null,
              action.variant().equals("mirror") ? "" : action.variant());
      case "fail" ->
          new Example.Event(
              Example.Part.MOVE,
              "fail",
              "the next call with " + action.variant().toUpperCase(Locale.ROOT),
              null,
              "");
      default -> new Example.Event(Example.Part.MOVE, action.move(), entry, null, action.variant());
    };
  }
}
