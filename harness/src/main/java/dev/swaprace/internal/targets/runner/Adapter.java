package dev.swaprace.internal.targets.runner;

import dev.swaprace.internal.intercept.process.Launch;
import dev.swaprace.internal.intercept.stack.Binaries;
import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.call.TestUnderWay;
import dev.swaprace.internal.model.fix.Language;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Hold all that Swaprace knows of one test runner. A runner names the test under way through a
 * plug-in, or else by what its stacks show.
 */
public interface Adapter {
  /** Give the name that its plug-in and a {@link TestProcess} know it by. */
  String name();

  /** Give the language of a fix, for a call whose stack shows none. */
  Language language();

  /** List the files of its plug-in. */
  default List<String> plugIn() {
    return List.of();
  }

  /** List what a command's environment needs, given the directory of the plug-ins. */
  default List<Addition> additions(String plugIns) {
    return List.of();
  }

  /** Give the environment that a command is to have before those additions. */
  default Map<String, String> prepared(Map<String, String> environment) {
    return environment;
  }

  /** Narrow a command to one test, where a plug-in cannot. The id may be another runner's. */
  default Launch narrowed(Launch command, String id) {
    return command;
  }

  /** Give the id of a test that a stack names, or nothing if that stack is not this runner's. */
  default Optional<String> idOf(TestUnderWay test, TestProcess process, String project) {
    return Optional.empty();
  }

  /** Say whether a frame is the runner's own, so that those beyond it only start tests. */
  default boolean runsTests(Frame frame) {
    return false;
  }

  /** Say whether a frame is that of a tool which measures its tests' coverage. */
  default boolean measures(Frame frame) {
    return false;
  }

  /**
   * Say whether a directory only holds those that it gives to tests.
   *
   * @param directory its path from TMPDIR
   * @param maker the call that makes it
   */
  default boolean holdsTestDirectories(String directory, Site maker) {
    return false;
  }

  /** Say whether asynchronous code under it always uses files with no line of the project's. */
  default boolean hidesAsynchronousCalls() {
    return false;
  }

  /** Give what a test's environment gets when that runs again. */
  default Map<String, String> forRerun(Map<String, String> environment) {
    return Map.of();
  }

  /** Say whether it loads all its files of tests, even to run one. */
  default boolean loadsEveryFile() {
    return false;
  }

  /** Say whether a rerun leaves out something of the suite's that a test may need. */
  default boolean canRunLikeItsSuite() {
    return false;
  }

  /**
   * Make what runs one test again.
   *
   * @param binaries what has been read of programs, which outlives the runner
   * @param likeItsSuite whether the test gets what a rerun would leave out: a private copy of its
   *     build's temp directory, or all that the other files of tests load
   */
  TestRunner runner(Binaries binaries, boolean likeItsSuite);
}
