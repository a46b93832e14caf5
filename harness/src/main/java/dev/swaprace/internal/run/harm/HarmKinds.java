package dev.swaprace.internal.run.harm;

import dev.swaprace.internal.model.options.AttackerUser;
import dev.swaprace.model.Harm;
import java.util.List;
import java.util.Optional;

/** List the kinds of harm. */
public final class HarmKinds {
  public static final List<HarmKind> ALL =
      List.of(
          new Create(),
          new Overwrite(),
          new Delete(),
          new Attributes(),
          new Read(),
          new Assertion(),
          new Hang(),
          new Adopt(AttackerUser.OTHER_USER),
          new Adopt(AttackerUser.SAME_USER),
          new Exposed(),
          new DescriptorLeak(),
          new ThroughHardLink(new Overwrite()),
          new ThroughHardLink(new Attributes()),
          new Tamper(),
          new Publish(),
          new Connect(),
          new BesideRoot(),
          new ReadBesideRoot(),
          new LeftLink());

  private HarmKinds() {}

  /** Give the plain kind of a harm. An audit flag has none, since no run does it. */
  public static Optional<HarmKind> of(Harm harm) {
    return ALL.stream().filter(kind -> kind.harm() == harm).findFirst();
  }
}
