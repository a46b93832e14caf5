package dev.swaprace.internal.targets.runner;

import dev.swaprace.internal.intercept.process.Launch;
import dev.swaprace.internal.intercept.stack.Binaries;
import dev.swaprace.internal.model.call.TestUnderWay;
import dev.swaprace.internal.model.fix.Language;
import dev.swaprace.internal.system.text.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Stand for {@code cargo test}, and for whatever else starts Rust's own test harness. */
final class CargoAdapter implements Adapter {
  private static final String PANICS = "RUST_BACKTRACE";
  private static final String ERRORS = "RUST_LIB_BACKTRACE";
  private static final Pattern ID = Pattern.compile("(\\S+) \\([^/]*\\)");

  @Override
  public String name() {
    return "cargo";
  }

  @Override
  public Language language() {
    return Language.RUST;
  }

  @Override
  public Launch narrowed(Launch command, String id) {
    Matcher test = ID.matcher(id);
    List<String> words = new ArrayList<>(command.arguments());
    if (!test.matches() || !Paths.leaf(words.get(0)).equals("cargo") || !words.contains("test")) {
      return command;
    }
    // The harness refuses a flag that is given twice.
    Stream.of("--", "--exact").filter(word -> !words.contains(word)).forEach(words::add);
    words.add(test.group(1));
    return new Launch(
        command.program(),
        words,
        command.environment(),
        command.directory(),
        command.shareTerminal());
  }

  /** The program is named after its crate or its file of tests, with a hash. */
  @Override
  public Optional<String> idOf(TestUnderWay test, TestProcess process, String project) {
    String program = Paths.leaf(process.command().get(0)).replaceFirst("-\\p{XDigit}{16}$", "");
    return Optional.of(test.name() + " (" + program + ")")
        .filter(id -> test.language() == Language.RUST);
  }

  @Override
  public boolean hidesAsynchronousCalls() {
    return true;
  }

  /** Most attacks make a test panic, and its backtrace would take longer than all the rest. */
  @Override
  public Map<String, String> forRerun(Map<String, String> environment) {
    return Map.of(
        PANICS,
        "0",
        ERRORS,
        environment.getOrDefault(ERRORS, environment.getOrDefault(PANICS, "0")));
  }

  @Override
  public TestRunner runner(Binaries binaries, boolean likeItsSuite) {
    return new FreshRunner(
        binaries,
        test ->
            List.of(
                test.process().command().get(0),
                "--include-ignored",
                "--exact",
                test.id().split(" ", 2)[0]));
  }
}
