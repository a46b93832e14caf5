package dev.swaprace.internal.attacker;

import java.util.List;

/** List the follow-ups. */
public final class FollowUps {
  public static final List<FollowUp> ALL =
      List.of(
          new OtherDecoys(),
          new SpecialSquats(),
          new FittedDecoy(),
          new AgedDecoy(),
          new LinkForms(),
          new InsideLink(),
          new Restores(),
          new SwapAgain(),
          new InsideSquat(),
          new Tampering(),
          new CrossDevice(),
          new OtherBranch(),
          new UnseenChecks(),
          new Fallbacks());

  /** What follows a scripted swap that is tried before every call. */
  public static final List<FollowUp> AFTER_SCRIPT = List.of(new Restores());

  /** What follows a swap of a root whose path the target trusts, which can give only warnings. */
  public static final List<FollowUp> AFTER_TRUSTED = List.of(new OtherDecoys(), new Restores());

  private FollowUps() {}
}
