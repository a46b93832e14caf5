package dev.swaprace.internal.run.harm;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.call.Step;
import dev.swaprace.internal.model.fix.Fixes;
import dev.swaprace.internal.model.fix.Language;
import dev.swaprace.internal.model.fix.Shape;
import dev.swaprace.internal.run.sandbox.Territory;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.linux.Stat;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Reach;
import dev.swaprace.model.Severity;
import dev.swaprace.model.Timing;
import java.util.Map;
import java.util.TreeMap;

/** Find what a clean run made in a sticky directory that others can read or write. */
final class Exposed implements HarmKind {
  @Override
  public Harm harm() {
    return Harm.EXPOSED;
  }

  @Override
  public String title() {
    return "creates something that other users can read or write";
  }

  @Override
  public Severity severity() {
    return Severity.WARNING;
  }

  @Override
  public int cwe(Timing timing) {
    return 378;
  }

  @Override
  public String fix(Language language, Shape shape) {
    return "create files with mode 0600 and directories with 0700; or "
        + Fixes.of(language, shape.isTemporary() ? shape : Shape.TEMP_FILE);
  }

  @Override
  public int fit(Request request) {
    return request.creates() ? 2 : 0;
  }

  @Override
  public void find(Evidence run, Blame blame) {
    for (Territory territory : run.territories().all()) {
      if (territory.reach() == Reach.STICKY && run.fixture().containsKey(territory.top())) {
        modes(run, territory.directory())
            .forEach(
                (path, mode) -> {
                  // A path that a test has chosen there stands for one that could lie anywhere.
                  if ((mode & 06) != 0
                      && territory.equals(run.territories().around(path))
                      && !run.fixture().containsKey(run.territories().name(path))) {
                    blame.file(this, "gave mode 0" + Integer.toOctalString(mode) + " to", path);
                  }
                });
      }
    }
  }

  /**
   * A temp file may be closed to others or gone by the end, so its first mode and that at each
   * lookup count too.
   */
  private static Map<String, Integer> modes(Evidence run, String directory) {
    Map<String, Integer> modes = new TreeMap<>(run.createdWith());
    modes.keySet().removeIf(path -> !Paths.parent(path).equals(directory));
    for (Call call : run.trace()) {
      for (Step step : call.steps()) {
        if ((step.kind() == Kind.FILE || step.kind() == Kind.DIRECTORY)
            && Paths.parent(step.path()).equals(directory)) {
          modes.merge(step.path(), step.mode(), (a, b) -> a | b);
        }
      }
    }
    for (String name : Fs.names(directory)) {
      Stat stat = Fs.lstat(directory + "/" + name);
      if (stat.kind() != Kind.LINK) {
        modes.merge(directory + "/" + name, stat.mode(), (a, b) -> a | b);
      }
    }
    return modes;
  }
}
