package dev.swaprace.internal.targets.suite;

import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.run.Run;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.internal.targets.runner.TestCase;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Operation;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Follow one run of an episode, and pick out the new names that its test has chosen. */
final class ChosenNames {
  private static final Set<Operation> ON_CONTENTS =
      Set.of(Operation.OPEN, Operation.RMDIR, Operation.RENAME);

  private final Run run;
  private final TestCase test;
  private final ProjectCode code;
  private final SetUp setUp;
  private final Grounds grounds;
  private final Visited known;
  private final Set<String> fixedInTmp = new HashSet<>();

  /** To judge a name takes a read of the test's source, so each site asks once. */
  private final Set<List<String>> openedInTmp = new HashSet<>();

  /** In these it is too late for a move that must have been there from the start. */
  private final Set<String> listedOrReplaced = new HashSet<>();

  private boolean hasBegun;

  /** Take what the clean runs have shown so far. */
  ChosenNames(
      Run run, TestCase test, ProjectCode code, SetUp setUp, Grounds grounds, Visited known) {
    this.run = run;
    this.test = test;
    this.code = code;
    this.setUp = setUp;
    this.grounds = grounds;
    this.known = known;
  }

  /** Hand the run each name that the test has made up, before production code's call has it. */
  void giveMadeUp(Sighting call, Site site) {
    for (int index = 0; index <= call.last(); index++) {
      String path = call.paths().get(index);
      Kind kind = call.kinds().get(index);
      if (kind == Kind.DIRECTORY && ON_CONTENTS.contains(call.request().operation())) {
        listedOrReplaced.add(path);
      }
      // A name that only an attack leads to is none of the test's.
      if (kind == Kind.MISSING && (run.isClean() || known.givenNames.contains(Survey.key(site)))) {
        grounds.missingOn(path).forEach(entry -> giveIfTests(entry, call, site));
      }
    }
    hasBegun = true;
  }

  private void giveIfTests(String entry, Sighting call, Site site) {
    if (run.isNew(Paths.leaf(entry))
        && (!run.isClean() || Paths.upFrom(entry).noneMatch(listedOrReplaced::contains))
        && isTests(entry, call, site)) {
      known.givenNames.add(Survey.key(site));
      run.give(Paths.leaf(entry), grounds.give(entry));
    }
  }

  private boolean isTests(String entry, Sighting call, Site site) {
    return setUp.hasChosen(entry)
        || code.madeUpNames.isTests(test, Paths.leaf(entry), call.request(), site, !hasBegun);
  }

  /** List the test's fixed names in the temp directory that a call is the first to have. */
  List<String> fixedIn(Sighting call, Site site) {
    return call.paths().stream()
        .flatMap(path -> grounds.nameInTmp(path).stream())
        .filter(name -> fixedInTmp.add(name) && code.tempNames.isChosenBy(test, name, site))
        .toList();
  }

  /**
   * Find a name of the code's own in the temp directory that a call opens, and its test has made.
   */
  Optional<String> takenByTest(Sighting call, Site site) {
    String path = call.paths().get(call.last());
    return grounds
        .nameInTmp(path)
        .filter(name -> call.request().opens() && setUp.created().contains(path))
        .filter(name -> openedInTmp.add(List.of(name, Survey.key(site))))
        .filter(name -> code.tempNames.isKnownTo(test, name, site));
  }
}
