package dev.swaprace.internal.run.harm;

import dev.swaprace.internal.model.call.Resolver;
import dev.swaprace.internal.model.fix.Language;
import dev.swaprace.internal.model.fix.Shape;
import dev.swaprace.internal.run.sandbox.Territories;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Severity;

/**
 * Find a link that the target made and left in a territory, and that leads to {@code {outside}}.
 * Whoever uses the tree next goes through it. It is only a warning if the target refused its input,
 * since its caller then knows better than to use the tree.
 */
record LeftLink(Severity severity) implements InputHarm {
  LeftLink() {
    this(Severity.ERROR);
  }

  @Override
  public Harm harm() {
    return Harm.PUBLISH;
  }

  @Override
  public String key() {
    return "LEFT_LINK";
  }

  @Override
  public String title() {
    return "leaves a link that leads out of the root";
  }

  @Override
  public String fix(Language language, Shape shape) {
    return "refuse a link whose destination is absolute or, with every link in it followed, lies"
        + " outside the root";
  }

  @Override
  public void find(Evidence run, Blame blame) {
    Territories territories = run.territories();
    Resolver resolver = new Resolver(territories.layout().base());
    MadeLinks links = new MadeLinks(run.trace(), territories);
    links
        .left()
        .forEach(
            (path, index) -> {
              String end = resolver.walk(path, true).reached();
              if (Paths.within(end, territories.layout().outside()) && !links.isCopy(path)) {
                blame.call(
                    new LeftLink(run.refused() ? Severity.WARNING : Severity.ERROR),
                    index,
                    territories.name(path),
                    "left a link to " + blame.show(end) + " at " + blame.show(path));
              }
            });
  }
}
