package dev.swaprace.internal.model.options;

import dev.swaprace.internal.system.text.Words;

/** List every option once, with what it takes and what it means. */
public enum Option {
  NAME("TEXT", "The scenario's name in reports, and part of every finding's id."),
  FIXTURE("DIR", "What the root holds before each run. It is copied, never changed."),
  EXCLUDE("GLOB", true, "Leave entries of the fixture, and of --home, out of the copy."),
  CWD("DIR", "The target's working directory. Default: a fresh one."),
  ENV("K=V", true, "Add a variable to the target's environment."),
  STDIN("FILE", "Feed this file to the target in each run; - is Swaprace's own input."),
  STDIN_TEXT("TEXT", "Feed this text to the target in each run."),
  HOME("DIR", "Seed the target's fresh HOME from this directory."),
  JAVA("CLASS[#METHOD]", "Run main, or a static method, in a worker JVM."),
  CLASS_PATH("CP", "The class path for --java."),
  JVM_ARG("ARG", true, "Pass an argument to the worker JVM."),
  EXPECT_EXIT("N", "The exit code of a successful run, or any. Default: 0."),
  GRANT("NAME", true, "Make {granted}/NAME, a directory outside the root that the target may use."),
  REACH("R", "sticky, contents, root (default) or ancestors."),
  ATTACKER("USER", "same-user or other-user. Default: other-user where the reach is sticky."),
  NO_TMP("", "Do not attack the run's own TMPDIR."),
  STRICT_ROOT("", "Count harm through the root's own path as an error."),
  TRUST("GLOB", true, "Put entries out of the attacker's reach."),
  ALLOW("HARM:GLOB", true, "Say that a harm through these entries is intended."),
  FOLLOWS_LINKS(
      "GLOB", true, "Say that these source files follow links on purpose. Guards must still hold."),
  DEPTH("N", "1 for one move in a run, or 2 (default) for as many as the trace calls for."),
  EXHAUSTIVE("", "Attack every call, and not just a few of each run of similar ones."),
  MOVES(
      "LIST",
      true,
      "The moves to make. Default: symlink, restore, hardlink, squat, fifo, move-out, tamper,"
          + " exdev, toggle."),
  FORBID("RULE", true, "Make the flags of an audit rule errors."),
  BUDGET("TIME", "The time for one scenario. Default: 60s."),
  TIMEOUT("TIME", "The time for one run. Default: 10s."),
  JOBS("N|auto", "How many runs go on at once; auto is one for each core. Default: 1."),
  SHARD("I/N", "Run only the I-th of N parts of the search."),
  NO_STACKS("", "Read no stack of a command, so that findings name no line."),
  SANDBOX_DIR("DIR", "Where sandboxes go. Default: tmpfs if it will do, else the temp directory."),
  SEED("N", "The fuzzer's seed. Default: a new one."),
  RUNS("N", "How many runs the fuzzer makes. Default: as many as the budget holds."),
  FEEDBACK("BOOL", "false makes the fuzzer draw blindly, for comparison."),
  SAVED("DIR", "Replay the findings saved here before anything else."),
  SAVE("", "Save new findings in the --saved directory."),
  OUT("DIR", "Where reports go. Default: swaprace-report."),
  FAIL_ON("LIST", "Any of error (default), warning, race, planted, and the names of harms."),
  FAIL_FAST("", "Stop at the first finding that fails the run."),
  ACCEPTED("FILE", "Causes that are known, each with a reason. Default: swaprace-accepted.txt."),
  VERBOSE("", "Show every finding, note and audit flag on the console.");

  /** What it takes; empty for a switch. */
  public final String parameter;

  public final boolean repeats;
  public final String help;

  Option(String parameter, String help) {
    this(parameter, false, help);
  }

  Option(String parameter, boolean repeats, String help) {
    this.parameter = parameter;
    this.repeats = repeats;
    this.help = help;
  }

  public String key() {
    return Words.of(this);
  }

  /** Say whether the value is a file or directory that Swaprace itself reads or writes. */
  public boolean isPath() {
    return parameter.equals("FILE") || (parameter.equals("DIR") && this != CWD);
  }
}
