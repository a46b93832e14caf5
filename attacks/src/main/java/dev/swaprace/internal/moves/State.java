package dev.swaprace.internal.moves;

import static java.util.stream.Collectors.toMap;

import dev.swaprace.internal.model.call.CallKey;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.schedule.Fired;
import dev.swaprace.internal.model.schedule.Recipe;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.system.text.Words;
import dev.swaprace.model.Decoy;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Say what a move makes of its entry. A schedule is stored with two words for it, the move and its
 * variant, and only this type reads them.
 */
public sealed interface State {
  String move();

  String variant();

  /** Put an entry in this state just before a call, or with no call before the start. */
  default Schedule.Action on(EntryName entry, @Nullable CallKey before) {
    return new Schedule.Action(move(), variant(), entry, before);
  }

  /** Put it in the place of another move. */
  default Schedule.Action inPlaceOf(Schedule.Action other) {
    return on(other.entry(), other.before());
  }

  /** Say whether it puts nothing in the target's way, and only chooses the branch that it takes. */
  default boolean onlySteers() {
    return this instanceof Toggle
        || this == Plain.EXDEV
        || this == Plain.RESTORE
        || move().equals(Moves.FAIL);
  }

  default boolean isLink() {
    return move().equals(Moves.SYMLINK);
  }

  static State of(Fired move) {
    return of(move.action());
  }

  static State of(Schedule.Action action) {
    return of(action.move(), action.variant());
  }

  static State of(String move, String variant) {
    State known = Other.NAMED.get(new Other(move, variant));
    return known != null
        ? known
        : move.equals(Moves.SYMLINK) ? new Link(Recipe.parse(variant)) : new Other(move, variant);
  }

  /** A link to a new decoy. */
  record Link(Recipe recipe) implements State {
    public static Link to(Decoy decoy) {
      return new Link(Recipe.of(decoy));
    }

    @Override
    public String move() {
      return Moves.SYMLINK;
    }

    @Override
    public String variant() {
      return recipe.variant();
    }
  }

  /** The states that come in one form. */
  enum Plain implements State {
    /** A link to whichever decoy fits the entry. */
    ANY_LINK(Moves.SYMLINK, ""),
    /** A link to the very files that an earlier link led to. */
    SAME_LINK(Moves.SYMLINK, "again"),
    /** A link to the entry itself, under another path. */
    LINK_TO_ITSELF(Moves.SYMLINK, "itself"),
    /** What the entry held before its latest move. */
    RESTORE(Moves.RESTORE, ""),
    HARDLINK(Moves.HARDLINK, ""),
    FIFO(Moves.FIFO, ""),
    /** The entry lies on another file system than the call's other path. */
    EXDEV(Moves.EXDEV, "");

    private final String move;
    private final String variant;

    Plain(String move, String variant) {
      this.move = move;
      this.variant = variant;
    }

    @Override
    public String move() {
      return move;
    }

    @Override
    public String variant() {
      return variant;
    }
  }

  /** Something harmless that sends the target down another branch. */
  enum Toggle implements State {
    FILE,
    DIRECTORY,
    MISSING,
    FIFO,
    /** A directory that is not empty. */
    FILLED,
    /** A link to another directory of the same territory. */
    INSIDE_LINK;

    @Override
    public String move() {
      return Moves.TOGGLE;
    }

    @Override
    public String variant() {
      return Words.of(this);
    }
  }

  /** The attacker's own entry in a shared directory. */
  enum Squat implements State {
    FILE("file"),
    DIRECTORY("directory"),
    /** Its mode lets nobody else in. The attacker can open it up once the target has seen that. */
    PRIVATE_FILE("file+private"),
    PRIVATE_DIRECTORY("directory+private"),
    /** A copy of what the clean run had under that name. */
    TWIN("twin"),
    /** A socket, on which nobody listens. */
    SOCKET("socket"),
    FIFO("fifo"),
    /** A copy of a directory that the target made, in its place. */
    TAKE_OVER("take-over");

    private final String variant;

    Squat(String variant) {
      this.variant = variant;
    }

    @Override
    public String move() {
      return Moves.SQUAT;
    }

    @Override
    public String variant() {
      return variant;
    }
  }

  /** A file with other content. A newline at the end spoils few formats; most keep the size. */
  enum Change implements State {
    APPENDED,
    LAST_BYTE,
    FIRST_BYTE,
    MIDDLE_BYTE,
    SUPPLIED;

    @Override
    public String move() {
      return Moves.TAMPER;
    }

    @Override
    public String variant() {
      return Words.of(this);
    }
  }

  /** Any other, such as a plug-in's. Only its move knows what it does. */
  record Other(String move, String variant) implements State {
    private static final Map<Other, State> NAMED =
        Stream.<State[]>of(Plain.values(), Toggle.values(), Squat.values(), Change.values())
            .flatMap(Stream::of)
            .collect(toMap(state -> new Other(state.move(), state.variant()), state -> state));
  }
}
