package dev.swaprace.internal.driver;

import dev.swaprace.internal.intercept.process.OwnInput;
import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.options.Options;

/** Notice input that was meant for the target, and did not reach it. */
public final class LostInput {
  private final Options options;
  private final Runner runner;
  private final Progress progress;
  private final Remarks remarks;
  private boolean probed;

  public LostInput(Options options, Runner runner, Progress progress, Remarks remarks) {
    this.options = options;
    this.runner = runner;
    this.progress = progress;
    this.remarks = remarks;
  }

  /** Look before the search, if input is waiting already: there may be no time afterwards. */
  public void lookEarly() {
    if (progress.input() == OwnInput.WAITING) {
      look();
    }
  }

  /** Look once. It takes a clean run, unless nothing stands on Swaprace's own input. */
  public void look() {
    if (options.all(Option.STDIN_TEXT).contains("")) {
      remarks.note("The input that the target was given is empty.");
    }
    OwnInput own = progress.input();
    if (probed
        || options.hasInput()
        || own == OwnInput.NONE
        || (own == OwnInput.IDLE && runner.outOfTime())) {
      return;
    }
    probed = true;
    if (!runner.readsInput()) {
      return;
    }
    if (own == OwnInput.WAITING) {
      remarks.reason(
          "The target reads its standard input, and got none of the input that is waiting for"
              + " Swaprace. Add --stdin - to pass it on, or run with </dev/null if it is not meant"
              + " for the target.");
    } else {
      remarks.note(
          "The target reads its standard input, which was empty. Swaprace's own is a pipe that has"
              + " given nothing yet: if that is meant for the target, add --stdin -.");
    }
  }
}
