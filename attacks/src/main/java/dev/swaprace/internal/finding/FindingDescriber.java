package dev.swaprace.internal.finding;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.swaprace.internal.judge.Judge;
import dev.swaprace.internal.judge.Ruling;
import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.call.Step;
import dev.swaprace.internal.model.fix.Fixes;
import dev.swaprace.internal.model.fix.Language;
import dev.swaprace.internal.model.fix.Shape;
import dev.swaprace.internal.model.report.Cause;
import dev.swaprace.internal.model.report.Example;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.Flaw;
import dev.swaprace.internal.model.report.Judgement;
import dev.swaprace.internal.model.schedule.Fired;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.moves.Moves;
import dev.swaprace.internal.run.RunResult;
import dev.swaprace.internal.run.harm.HarmDone;
import dev.swaprace.internal.run.harm.HarmKind;
import dev.swaprace.internal.run.sandbox.Territory;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Reach;
import dev.swaprace.model.Severity;
import dev.swaprace.model.Timing;
import dev.swaprace.spi.Move;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Describe one harm of one run as a finding. */
public record FindingDescriber(Map<String, Move> moves, Identities identities) {
  private static final int PATH_TRAVERSAL = 22;

  Move moveOf(Schedule.Action action) {
    return Moves.named(moves, action.move());
  }

  private String fix(HarmDone done, RunResult run, Language language, Severity severity) {
    Shape shape = Shapes.of(done, run, identities);
    String fix = done.kind().fix(language, shape);
    if (severity == Severity.ERROR
        && done.wasRedirected()
        && !run.fired().isEmpty()
        && Judge.carrierOf(done, run).action().entry().equals(EntryName.ROOT)) {
      fix = Fixes.fromTheRoot(fix);
    }
    Site site = done.site();
    return site.isInOtherProgram() && done.kind().hitsDecoy() && !shape.isTemporary()
        ? Fixes.aroundProgram(requireNonNull(site.command()).program(), fix)
        : fix;
  }

  Finding describe(HarmDone done, RunResult run, Ruling ruling) {
    Severity severity = ruling.severity();
    Timing timing = ruling.timing();
    Judgement judgement = ruling.judgement();
    HarmKind kind = done.kind();
    List<Schedule.Action> actions = run.fired().stream().map(Fired::action).toList();
    Schedule schedule = new Schedule(actions, run.schedule().additions());
    Call call = done.call() < 0 ? null : run.trace().get(done.call());
    Site guard = judgement == null ? null : judgement.guard();
    String check = identities.check(done, run);
    String cause =
        identities.cause(
            kind.key(), timing, done.site(), call, identities.check(ruling, done, run));
    boolean timed = !run.fired().stream().allMatch(Judge::isGiven);
    Optional<LibraryRace> library =
        Optional.ofNullable(guard).flatMap(checked -> LibraryRace.of(checked, done.site()));
    Language language = done.site().language(run.language());
    boolean byInput = actions.isEmpty() && kind.hitsDecoy();
    return new Finding(
        Finding.id(cause, severity),
        cause,
        kind.harm(),
        severity,
        timing,
        null,
        kind.title(),
        byInput ? PATH_TRAVERSAL : kind.cwe(timing),
        1,
        library.map(race -> race.label(done.site())).orElse(done.site()),
        byInput ? "control of the input" : needs(run.fired(), done),
        byInput ? Fixes.hostileName(language) : fix(done, run, language, severity),
        Stream.of(
                ruling.caveats(),
                caveats(done, run, severity),
                library.map(race -> LibraryRace.CAVEAT).stream().toList())
            .flatMap(List::stream)
            .toList(),
        new Example(
            rank(done, run, schedule),
            schedule,
            Timeline.of(done, run, ruling, this::moveOf).stream()
                .map(event -> library.map(race -> race.label(event)).orElse(event))
                .toList(),
            run.treeBefore(),
            run.treeAfter()),
        null,
        identities.of(
            kind.key(),
            done.site(),
            call,
            timed ? check : null,
            Stream.concat(
                    tied(done, run, severity == Severity.ERROR ? guard : null).stream(),
                    judgement != null && judgement.kind() == Flaw.OPEN_WINDOW
                        ? Stream.concat(tiesOfWindow(done, run), tieOfSwap(done, run))
                        : Stream.empty())
                .toList(),
            ruling),
        judgement == null || guard == null
            ? judgement
            : new Judgement(
                judgement.kind(),
                library.map(race -> race.label(guard)).orElse(guard),
                judgement.source(),
                judgement.meant()));
  }

  /**
   * List the lines that an edit for this harm would change too: the guard, the lookup of a
   * descriptor, and the listing of a walk.
   */
  private List<String> tied(HarmDone done, RunResult run, @Nullable Site guard) {
    List<String> tied = new ArrayList<>();
    tieOfStarter(done.site()).ifPresent(tied::add);
    if (guard != null && guard.hasLine()) {
      tied.add(Text.digest(8, guard.stack()));
      tied.add(tieOf(guard, done.site()));
    }
    if (done.call() >= 0 && !run.fired().isEmpty()) {
      Call call = run.trace().get(done.call());
      identities
          .listing(call, run.fired().get(0).action().entry())
          .map(Cause::tie)
          .ifPresent(tied::add);
      if (call.escaped() && call.steps().stream().noneMatch(Step::isAttackers)) {
        run.trace().subList(0, done.call()).stream()
            .filter(
                earlier ->
                    earlier.escaped()
                        && !earlier.request().checks()
                        && earlier.steps().stream().anyMatch(Step::isAttackers))
            .reduce((first, later) -> later)
            .ifPresent(lookup -> tied.add(Cause.tie(lookup.site())));
      }
    }
    return tied;
  }

  /** All that an installed program such as git does is mended at the line that starts it. */
  private static Optional<String> tieOfStarter(Site site) {
    Site.Command command = site.command();
    return site.users()
        .filter(any -> command != null && !site.hasLine() && command.language() == null)
        .map(frame -> Text.digest(8, "starts", frame.stableMethod(), frame.label()));
  }

  /**
   * Code that makes an entry and then goes back to it by name has one window, however many lines do
   * so. The remedy for all is to keep hold of what it has made.
   */
  private static Stream<String> tiesOfWindow(HarmDone done, RunResult run) {
    EntryName entry = Judge.carrierOf(done, run).action().entry();
    return run.trace().stream()
        .limit(done.call() + 1L)
        .filter(call -> call.request().creates() && !call.failed() && call.site().hasLine())
        .filter(call -> call.subject().name().equals(entry))
        .limit(1)
        .flatMap(making -> Stream.of(making.site().stack(), tieOf(making.site(), done.site())))
        .map(way -> Text.digest(8, "made", way));
  }

  /** Harms whose nearest swap comes before one call all lie in the window that ends there. */
  private static Stream<String> tieOfSwap(HarmDone done, RunResult run) {
    return Stream.of(Judge.carrierOf(done, run).call())
        .filter(before -> before >= 0)
        .map(run.trace()::get)
        .map(Call::site)
        .filter(Site::hasLine)
        .map(site -> Text.digest(8, "swapped", site.stack()));
  }

  /**
   * Digest the way from the function that holds both a guard and its use down to the guard. A
   * helper's check may serve callers that have nothing else in common.
   */
  private static String tieOf(Site guard, Site use) {
    List<Frame> checking = guard.own();
    int callers = Math.max(0, Math.min(checking.size(), use.own().size()) - 1);
    int shared = Math.min(callers, guard.sharedCallers(use, frame -> frame));
    return Text.digest(
        8,
        checking.subList(0, checking.size() - shared).stream()
            .map(frame -> frame.stableMethod() + frame.label())
            .collect(joining(" ", "guard ", "")));
  }

  /**
   * Rank a run as an example: the fewest moves, the least reach, the plainest decoy, and the harm
   * soonest after the move.
   */
  private String rank(HarmDone done, RunResult run, Schedule schedule) {
    Fired first = run.fired().isEmpty() ? null : run.fired().get(0);
    EntryName entry = first == null ? EntryName.ELSEWHERE : first.action().entry();
    int at = first == null ? 0 : Math.max(0, first.call());
    // A planted finding is best shown by a move that was planted.
    boolean raced = !run.fired().stream().allMatch(Judge::isGiven);
    return (raced ? 1 : 0)
        + digits(schedule.actions().size())
        + digits(schedule.additions().size())
        + (entry.isAncestor() ? 2 : entry.isTop() ? 1 : 0)
        + (first == null || moveOf(first.action()).isPlainest(first.action().variant()) ? 0 : 1)
        + digits(Math.max(0, done.call() - at))
        + digits(at)
        + Text.digest(6, schedule.label());
  }

  private static String digits(int number) {
    return Integer.toString(1_000_000 + number).substring(1);
  }

  private List<String> caveats(HarmDone done, RunResult run, Severity severity) {
    Set<String> caveats = new LinkedHashSet<>(done.kind().caveats());
    for (Fired fired : run.fired()) {
      if (Timeline.checksAfterwards(done, fired)) {
        caveats.add(
            "The changed content is read before the check, and Swaprace cannot see what comes of"
                + " that. If nothing does, accept this finding.");
      }
      Schedule.Action action = fired.action();
      Territory territory = run.territories().of(action.entry());
      if (territory.reach() == Reach.STICKY && moveOf(action).changesEntry()) {
        if (!territory.hasOtherUser()) {
          caveats.add(HarmKind.OWNERS);
        }
        if (moveOf(action).restorableAs().equals(Optional.of(Kind.LINK))
            && action.entry().isInside()
            && action.entry().parent().isTop()) {
          caveats.add(
              "Where fs.protected_symlinks is set, another user's link in a sticky directory is not"
                  + " followed; that user can still take the name first.");
        }
      }
      if (!fired.guess().isEmpty() && severity == Severity.ERROR) {
        caveats.add(
            "The name "
                + action.entry().leaf()
                + " differs from run to run, but is not shown to be random: it counts up, repeats,"
                + " is too short, or an earlier entry shows it.");
      }
    }
    return List.copyOf(caveats);
  }

  private String needs(List<Fired> moves, HarmDone done) {
    Set<String> directories = new LinkedHashSet<>();
    Set<String> others = new LinkedHashSet<>();
    for (Fired move : moves) {
      Schedule.Action action = move.action();
      if (!move.guess().isEmpty()) {
        others.add("to guess the name " + action.entry().leaf());
      }
      moveOf(action)
          .needs(action.variant())
          .ifPresentOrElse(others::add, () -> directories.add(action.entry().directory()));
    }
    List<String> parts = new ArrayList<>(others);
    if (!directories.isEmpty()) {
      parts.add(0, "write access to " + String.join(" and ", directories));
    }
    return parts.isEmpty()
        ? "no move: the clean run does it in "
            + Objects.requireNonNullElse(done.entry(), EntryName.ROOT).top().inFull()
        : String.join(", and ", parts);
  }
}
