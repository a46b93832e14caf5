package dev.swaprace.internal.explore;

import dev.swaprace.internal.model.schedule.Schedule;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The table of the answers that a call can tell apart. Each row says in which {@link Situation} it
 * is asked, and gives the schedules that bring its answers about.
 */
public enum Answer {
  /** A link, a squat or any other move that fits, just before the call. */
  MOVE(When.FIRST_MET, Swaps::beforeTheCall),
  /** The same before the start. */
  PLANTED(When.FIRST_MET, Swaps::beforeTheStart),
  /** A link or a squat in the attacker's directory, before the target takes that over. */
  LEFT_INSIDE(When.FIRST_MET, Swaps::beforeTheDirectoryIsClosed),
  /** Other content, between two reads of a file. */
  CHANGED_CONTENT(When.FIRST_MET, Swaps::betweenTwoReads),
  /** The same in a loop's last round, where no later check or assertion can hide its effect. */
  CHANGED_AT_LAST(When.LAST_ROUND, Swaps::beforeTheLastRead),
  /** A name that is there, is missing, or holds the other kind of thing. */
  OTHER_KIND(When.FIRST_MET, Branches::otherKind),
  /** The other kind in the listing that gave the name. */
  OTHER_KIND_LISTED(When.FIRST_MET, Branches::otherKindInTheListing),
  /** A directory that is not empty, a file with two names, or a FIFO in a file's place. */
  UNUSUAL_ENTRY(When.FIRST_MET, Branches::unusualEntry),
  /** A rename or a link that would cross file systems. */
  OTHER_DEVICE(When.FIRST_MET, Branches::otherDevice),

  /** The real entry again, or a look-alike where there was none, for a second check. */
  REAL_AGAIN(When.SEEN_BEFORE, SecondLooks::real),
  /** The very decoy that the target has seen, for a comparison of inodes. */
  SAME_DECOY(When.SEEN_BEFORE, SecondLooks::sameDecoy),
  /** A use that finds something else than its check did. */
  OTHER_THAN_CHECKED(When.SEEN_BEFORE, SecondLooks::otherThanChecked),
  /** Another kind again, where that has led to other code. */
  OTHER_KIND_AGAIN(When.SEEN_BEFORE, SecondLooks::otherBranch),

  /** The link's other decoys. */
  OTHER_DECOY(When.MOVE_MET, Variations::otherDecoys),
  /** A decoy that has what the call lacked. */
  FITTED_DECOY(When.MOVE_MET, Variations::fittedDecoys),
  /** A decoy that is older, and one that is newer. */
  AGED_DECOY(When.MOVE_MET, Variations::agedDecoys),
  /** The same link before the look that an opened decoy may have been compared with. */
  EARLIER_LINK(When.MOVE_MET, Variations::earlierLinks),
  /** A decoy whose path starts like the root's. */
  PREFIXED_DECOY(When.MOVE_MET, Variations::prefixedDecoy),
  /** A squat with another mode, content or type. */
  OTHER_SQUAT(When.MOVE_MET, Variations::otherSquats),

  /** The spellings of the link that a careless check lets through. */
  OTHER_SPELLING(When.LINK_READ, Variations::otherSpellings),
  /** A link that stays inside, through a directory that can be swapped later. */
  INSIDE_LINK(When.LINK_READ, Variations::insideLink);

  /** Name the kinds of situation. */
  enum When {
    /** A call looks an entry up, and no run has shown that before. */
    FIRST_MET,
    /** It is the last of several from one stack, of which a suite attacks only the first. */
    LAST_ROUND,
    /**
     * A call looks an entry up after an earlier one has seen a move on that entry, above it or
     * below it.
     */
    SEEN_BEFORE,
    /** A call comes upon a move, and could tell another form of it. */
    MOVE_MET,
    /** A call reads or resolves a link, whatever its decoy holds. */
    LINK_READ;

    /** Say whether its answers take the place of a move, and add none. */
    boolean varies() {
      return this == MOVE_MET || this == LINK_READ;
    }
  }

  final When when;

  @SuppressWarnings("ImmutableEnumChecker") // Each is a static method.
  private final Function<Situation, Stream<Schedule>> schedules;

  Answer(When when, Function<Situation, Stream<Schedule>> schedules) {
    this.when = when;
    this.schedules = schedules;
  }

  Stream<Schedule> in(Situation situation) {
    return schedules.apply(situation);
  }
}
