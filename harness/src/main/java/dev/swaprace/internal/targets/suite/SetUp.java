package dev.swaprace.internal.targets.suite;

import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.internal.targets.runner.Adapter;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Operation;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Remember what one run of a test has made before the episode that is raced. */
final class SetUp {
  private final Adapter adapter;
  private final String tmp;
  private final Set<String> testsDirectories = new LinkedHashSet<>();
  private final Set<String> otherDirectories = new LinkedHashSet<>();
  private final Set<String> madeInTmp = new LinkedHashSet<>();
  private final Set<String> madeElsewhere = new LinkedHashSet<>();
  private final Set<String> holders = new HashSet<>();
  private final Set<String> named = new HashSet<>();
  private final Set<String> created = new HashSet<>();

  SetUp(String tmp, Adapter adapter) {
    this.adapter = adapter;
    this.tmp = tmp;
  }

  /** Take a call on a user's file. */
  void saw(Sighting call, Maker maker) {
    String path = call.paths().get(call.last());
    boolean byTest = maker.party() != Maker.Party.PRODUCTION;
    if (byTest) {
      named.add(path);
    }
    if (!call.request().makesName(call.last())) {
      return;
    }
    created.add(path);
    if (call.kinds().get(call.last()) != Kind.MISSING) {
      return;
    }
    boolean temporary = Paths.within(path, tmp);
    (temporary ? madeInTmp : madeElsewhere).add(path);
    if (temporary && adapter.holdsTestDirectories(Paths.below(path, tmp), call.site())) {
      holders.add(path);
    } else if (!holds(path)) {
      boolean testsOwn = byTest && temporary && call.request().operation() == Operation.MKDIR;
      (testsOwn ? testsDirectories : otherDirectories).add(path);
    }
  }

  boolean isHolder(String path) {
    return holders.contains(path);
  }

  /** Say whether a path lies below something that was made. */
  private boolean holds(String path) {
    return Paths.upFrom(Paths.parent(path))
        .anyMatch(at -> testsDirectories.contains(at) || otherDirectories.contains(at));
  }

  /** List the outermost entries that were made, of which those that are directories now count. */
  List<String> outermost() {
    return Stream.concat(testsDirectories.stream(), otherDirectories.stream()).distinct().toList();
  }

  /** List the paths that the test itself has named. */
  Set<String> named() {
    return named;
  }

  /** Say whether the test has named a path, or has made a directory of that name anywhere. */
  boolean hasChosen(String path) {
    return named.contains(path)
        || testsDirectories.stream().map(Paths::leaf).anyMatch(Paths.leaf(path)::equals);
  }

  /** List the paths that anyone has set out to create. */
  Set<String> created() {
    return created;
  }

  /**
   * List the name of each entry that was made, in order. A stored schedule goes by that order, so
   * those in the temp directory come first.
   */
  List<String> names() {
    List<String> names = new ArrayList<>(madeInTmp.stream().map(Paths::leaf).toList());
    // Code that makes a whole path tries the innermost directory first, though that is no root.
    testsDirectories.stream()
        .filter(path -> !holds(path))
        .forEach(path -> names.removeIf(Paths.leaf(path)::equals));
    madeElsewhere.stream().map(Paths::leaf).forEach(names::add);
    return names;
  }
}
