package dev.swaprace.oracle;

import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.RandomGenerator;
import net.jqwik.api.Tuple;
import net.jqwik.api.sessions.JqwikSession;

/** Draw programs. The same seed gives the same programs. */
final class Grammar {
  private Grammar() {}

  /** Draw so many distinct programs that succeed when nobody attacks them. */
  static List<Program> draw(long seed, int count) {
    return draw(seed, count, Grammar::programs);
  }

  /** Draw likewise, but give half of them the habits of ordinary code. */
  static List<Program> drawWithHabits(long seed, int count) {
    return draw(seed, count, () -> Arbitraries.oneOf(programs(), ordinary()));
  }

  private static Arbitrary<Program> ordinary() {
    Arbitrary<Habits> habits =
        Combinators.combine(
                Arbitraries.of(true, false, false),
                weighted(Habits.Before.class, 2, 2, 2, 2, 1),
                weighted(Habits.Look.class, 3, 1, 1, 1, 2),
                weighted(Habits.After.class, 2, 1, 1))
            .as(Habits::new);
    // Most ordinary code has few checks for links, or none.
    Arbitrary<Program> plain =
        programs()
            .filter(
                program ->
                    !program.isShared()
                        && program.beforePin().size()
                                + program.afterPin().size()
                                + program.afterUse().size()
                            < 2);
    return Combinators.combine(plain, habits).as(Program::with);
  }

  private static List<Program> draw(long seed, int count, Supplier<Arbitrary<Program>> programs) {
    JqwikSession.start();
    try {
      RandomGenerator<Program> generator = programs.get().generator(1000);
      Random random = new Random(seed);
      return Stream.generate(() -> generator.next(random).value())
          .distinct()
          .filter(program -> new BruteForce(program, "/s").works())
          .limit(count)
          .toList();
    } finally {
      JqwikSession.finish();
    }
  }

  private static Arbitrary<Program> programs() {
    Arbitrary<Program.Use> anyUse = Arbitraries.of(Program.Use.class);
    Arbitrary<Program.Leaf> anyLeaf = weighted(Program.Leaf.class, 5, 2, 1, 3);
    Arbitrary<Program.Leaf> missing = Arbitraries.just(Program.Leaf.MISSING);
    Arbitrary<Program.Setting> own = Arbitraries.just(Program.Setting.OWN_ROOT);
    Set<Program.Test> ofPaths = EnumSet.range(Program.Test.NOT_LINK, Program.Test.HELD_PREFIX);
    Set<Program.Test> ofOwners = EnumSet.range(Program.Test.OWNER_BY_STAT, Program.Test.HELD_MODE);
    ofOwners.addAll(
        List.of(Program.Test.NOT_LINK, Program.Test.NOT_SPECIAL, Program.Test.SAME_AS_LSTAT));
    Set<Program.Test> ofResolving =
        EnumSet.of(
            Program.Test.NOT_LINK,
            Program.Test.REAL_PATH_IN_ROOT,
            Program.Test.SAME_AS_STAT,
            Program.Test.REMEMBER_STAT);
    Set<Program.Test> ofContent =
        EnumSet.of(
            Program.Test.CONTENT,
            Program.Test.BYTES_READ,
            Program.Test.NOT_LINK,
            Program.Test.ARRIVED_NOT_LINK);
    return Arbitraries.frequencyOf(
        Tuple.of(10, programs(own, anyLeaf, anyUse, ofPaths)),
        Tuple.of(
            3,
            programs(
                own,
                Arbitraries.just(Program.Leaf.FILE),
                Arbitraries.of(Program.Use.READ, Program.Use.UPDATE),
                ofResolving)),
        Tuple.of(
            3,
            programs(
                own,
                Arbitraries.just(Program.Leaf.FILE),
                Arbitraries.of(Program.Use.READ, Program.Use.MOVE_OUT),
                ofContent)),
        Tuple.of(1, programs(own, anyLeaf, Arbitraries.just(Program.Use.MOVE_IN), ofPaths)),
        Tuple.of(3, programs(weighted(Program.Setting.class, 0, 1, 2), missing, anyUse, ofOwners)));
  }

  private static Arbitrary<Program> programs(
      Arbitrary<Program.Setting> setting,
      Arbitrary<Program.Leaf> leaf,
      Arbitrary<Program.Use> use,
      Set<Program.Test> tests) {
    Arbitrary<Program.Spelling> spelling = weighted(Program.Spelling.class, 1, 3, 1);
    Arbitrary<Boolean> either = Arbitraries.of(true, false);
    Arbitrary<Program.Check> check =
        Combinators.combine(Arbitraries.of(tests), either, spelling).as(Program.Check::new);
    Arbitrary<List<Program.Check>> checks =
        Arbitraries.frequency(Tuple.of(9, 0), Tuple.of(7, 1), Tuple.of(3, 2), Tuple.of(1, 3))
            .flatMap(size -> check.list().ofSize(size));
    return Combinators.combine(setting, leaf, use, checks, checks, checks, spelling, either)
        .flatAs(
            (where, what, does, first, second, third, spelled, follows) ->
                Combinators.combine(
                        weighted(Program.Pin.class, 1, 2, 6),
                        weighted(Program.Guard.class, 7, 1, 1, 1),
                        fallbacks(does),
                        either)
                    .as(
                        (pin, guard, fallback, quiet) ->
                            new Program(
                                where,
                                what,
                                first,
                                pin,
                                second,
                                guard,
                                does,
                                spelled,
                                follows,
                                third,
                                fallback,
                                quiet,
                                Habits.NONE)));
  }

  private static Arbitrary<Program.Fallback> fallbacks(Program.Use use) {
    return use == Program.Use.MOVE_IN
        ? weighted(Program.Fallback.class, 1, 0, 0, 2, 1)
        : weighted(Program.Fallback.class, 8, 1, 1, 0, 0);
  }

  private static <E extends Enum<E>> Arbitrary<E> weighted(Class<E> type, int... weights) {
    return Arbitraries.frequency(
        IntStream.range(0, weights.length)
            .mapToObj(at -> Tuple.of(weights[at], type.getEnumConstants()[at]))
            .toList());
  }
}
