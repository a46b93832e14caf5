package dev.swaprace.internal.attacker;

import static java.util.stream.Collectors.toCollection;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.NotTried;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.run.Names;
import dev.swaprace.internal.run.RunResult;
import dev.swaprace.internal.run.harm.HarmDone;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Severity;
import dev.swaprace.spi.Move;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;

/** Hold what all follow-ups of one scenario work with, and count what they leave out. */
public final class Attacker {
  /**
   * Hold the schedules that one follow-up gave for one run.
   *
   * @param backedOff whether the target opened a decoy file in that run, and did it no harm
   */
  public record Branch(FollowUp source, List<Schedule> schedules, boolean backedOff) {}

  final RunResult clean;
  final Behaviour cleanBehaviour;
  final Openings openings;
  final List<Move> moves;
  final Options options;
  final Predicate<EntryName> trusted;
  private final Set<List<Object>> cleanCalls = new HashSet<>();
  private final Map<String, Integer> skipped = new TreeMap<>();
  private final Set<String> reasons = new TreeSet<>();

  /** Take a test for the entries whose path the target trusts. */
  public Attacker(
      RunResult clean,
      Openings openings,
      List<Move> moves,
      Options options,
      Predicate<EntryName> trusted) {
    this.clean = clean;
    this.openings = openings;
    this.moves = moves;
    this.options = options;
    this.trusted = trusted;
    cleanBehaviour = Behaviour.of(clean);
    clean.trace().forEach(call -> cleanCalls.add(identity(call)));
  }

  /** List what to try after a run, given its findings. */
  public List<Branch> follow(
      RunResult run,
      List<Finding> findings,
      List<FollowUp> followUps,
      Function<Schedule.Action, Move> moveOf) {
    Set<Harm> settled =
        findings.stream()
            .filter(this::failsForCertain)
            .map(Finding::harm)
            .collect(toCollection(HashSet::new));
    boolean backedOff = new Lead(this, run, settled, moveOf).holdsFile();
    // Nothing can hide behind a harm, whether it counts or not, if the target went on to do all its
    // work.
    if (!run.harms().isEmpty() && Behaviour.of(run).covers(cleanBehaviour) && !backedOff) {
      run.harms().stream()
          .filter(HarmDone::wasRedirected)
          .forEach(done -> settled.add(done.kind().harm()));
    }
    Lead lead = new Lead(this, run, settled, moveOf);
    List<Branch> branches = new ArrayList<>();
    for (FollowUp followUp : followUps) {
      List<Schedule> schedules = followUp.after(lead);
      if (!schedules.isEmpty() && (options.depth() > 1 || schedules.get(0).actions().size() == 1)) {
        branches.add(new Branch(followUp, schedules, backedOff));
      }
    }
    return branches;
  }

  /** Say whether a finding makes the scenario red, even if a file of accepted ones is read. */
  public boolean failsForCertain(Finding finding) {
    return !options.has(Option.ACCEPTED)
        && finding.severity() == Severity.ERROR
        && finding.fails(options.failOn());
  }

  /** Find a move, if it is to be made. */
  Optional<Move> move(String name) {
    return moves.stream().filter(move -> move.name().equals(name)).findFirst();
  }

  /** Say whether the clean run made no such call from that site. */
  boolean isNew(Call call) {
    return !cleanCalls.contains(identity(call));
  }

  /** A retry with another random name is no new call. */
  private static List<Object> identity(Call call) {
    EntryName name = call.subject().name();
    return Names.isRandom(name.text())
        ? List.of(call.site().key(), call.operation(), call.request().flags())
        : List.of(
            call.site().key(),
            call.key(),
            call.request().flags(),
            call.request().paths().get(0).spelling());
  }

  /** Count schedules that a limit keeps from being tried. */
  public void skip(int schedules, String what) {
    if (schedules > 0) {
      skipped.merge(what, schedules, Integer::sum);
    }
  }

  /** Learn of an attack that cannot be made and that no other stands for, with the remedy. */
  void cannot(String reason) {
    reasons.add(reason);
  }

  /** List those, since they leave the verdict open. */
  public List<String> reasons() {
    return List.copyOf(reasons);
  }

  /** Say what was left out. */
  public List<String> notes() {
    return skipped.entrySet().stream()
        .map(kind -> new NotTried(kind.getValue(), kind.getKey()).note())
        .toList();
  }
}
