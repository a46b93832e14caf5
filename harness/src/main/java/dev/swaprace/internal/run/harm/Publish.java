package dev.swaprace.internal.run.harm;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.fix.Language;
import dev.swaprace.internal.model.fix.Shape;
import dev.swaprace.internal.model.schedule.Fired;
import dev.swaprace.internal.run.sandbox.Fixture;
import dev.swaprace.internal.run.sandbox.Layout;
import dev.swaprace.internal.run.sandbox.Territories;
import dev.swaprace.internal.run.sandbox.Territory;
import dev.swaprace.internal.run.sandbox.Trees;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Operation;
import dev.swaprace.model.Severity;
import dev.swaprace.model.Timing;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Find a link of the attacker's, or a copy of one, that the target left where the attacker cannot
 * write.
 *
 * @param mayBeHeldBack whether the link lies in a private directory. A target that stops there has
 *     checked it out of reach, as it should
 */
record Publish(boolean mayBeHeldBack) implements HarmKind {
  Publish() {
    this(false);
  }

  @Override
  public Harm harm() {
    return Harm.PUBLISH;
  }

  @Override
  public String title() {
    return "puts the attacker's link where the attacker cannot write";
  }

  @Override
  public Severity severity() {
    return Severity.ERROR;
  }

  @Override
  public int cwe(Timing timing) {
    return 367;
  }

  @Override
  public String fix(Language language, Shape shape) {
    return "move the entry to a private directory first and check it there; or open it without"
        + " following links, and copy from that descriptor";
  }

  @Override
  public boolean needsDefeatedCheck() {
    return true;
  }

  @Override
  public void find(Evidence run, Blame blame) {
    int carrier = lastIndex(run.trace(), call -> carries(call, run));
    if (carrier < 0) {
      return;
    }
    EntryName carried = run.trace().get(carrier).lookups().get(0).name();
    Predicate<Fired> taken =
        fired -> fired.action().move().equals("symlink") && carried.holds(fired.action().entry());
    // The target may have renamed the link before it took it along.
    Fired link =
        Stream.of(taken, fired -> !fired.decoy().isEmpty())
            .flatMap(
                wanted ->
                    run.fired().stream().filter(wanted).reduce((earlier, later) -> later).stream())
            .findFirst()
            .orElse(null);
    if (link == null) {
      return;
    }
    Territories territories = run.territories();
    Layout layout = territories.layout();
    Set<String> candidates = new TreeSet<>();
    Stream.concat(
            Stream.of(
                layout.granted(), layout.home(), layout.cwd(), layout.tmp(), layout.runtime()),
            territories.all().stream().map(Territory::directory))
        .filter(top -> Fs.lstat(Paths.parent(top)).isDirectory())
        .forEach(
            top ->
                Trees.survey(top, Fixture.MAX_ENTRIES)
                    .keySet()
                    .forEach(name -> candidates.add(Paths.join(top, name))));
    run.trace().stream()
        .filter(Call::publishes)
        .forEach(call -> candidates.add(call.lookups().get(1).reached()));
    for (String path : candidates) {
      if (run.ownership().holdsAttackersLink(path) && isOutOfReach(path, run)) {
        int mover =
            lastIndex(
                run.trace(),
                call ->
                    call.request().creates()
                        && !call.failed()
                        && Paths.within(
                            path, call.lookups().get(call.lookups().size() - 1).reached()));
        blame.call(
            new Publish(isInPrivate(path, layout)),
            mover < 0 ? carrier : mover,
            link.action().entry(),
            "left the link at " + blame.show(path));
      }
    }
  }

  /** Only a call that moves an entry, or reads the link, can take it anywhere. */
  private static boolean carries(Call call, Evidence run) {
    return !call.failed()
        && (call.request().passesOn()
            || (call.operation() == Operation.READLINK
                && run.ownership().isAttackers(call.subject().inode())));
  }

  private static boolean isOutOfReach(String path, Evidence run) {
    Territories territories = run.territories();
    return territories.around(path) == null
        ? territories.zone(path) == Territories.Zone.NONE
        : territories.name(path).isInside()
            && !run.ownership().reaches(territories.name(path), path, Fs.lstat(path));
  }

  /** The sandbox's own directories do not count, nor does a granted one. */
  private static boolean isInPrivate(String path, Layout layout) {
    String top = Paths.within(path, layout.granted()) ? layout.granted() : layout.base();
    return Paths.within(path, top)
        && Stream.iterate(
                Paths.parent(path),
                above ->
                    Paths.within(above, top) && Paths.split(Paths.below(above, top)).size() > 1,
                Paths::parent)
            .anyMatch(above -> (Fs.lstat(above).mode() & 077) == 0);
  }

  private static int lastIndex(List<Call> trace, Predicate<Call> wanted) {
    return IntStream.range(0, trace.size())
        .filter(index -> wanted.test(trace.get(index)))
        .max()
        .orElse(-1);
  }
}
