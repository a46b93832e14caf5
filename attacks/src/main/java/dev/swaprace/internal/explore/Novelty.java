package dev.swaprace.internal.explore;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.schedule.Fired;
import dev.swaprace.internal.model.schedule.Recipe;
import dev.swaprace.internal.moves.State;
import dev.swaprace.model.Kind;
import java.util.List;

/**
 * Apply the one rule for what is new: the table is asked once for each call, entry and memory of
 * the target's. A situation's signature is those three.
 */
final class Novelty {
  /** Say how far a run may still be extended. One with less room takes no other's turn. */
  enum Room {
    ALL,
    ATTACKS,
    WARNINGS,
    NONE
  }

  private final Places places;
  private final Tried tried;

  Novelty(Places places, Tried tried) {
    this.places = places;
    this.tried = tried;
  }

  /** Say whether no situation has had this one's signature, and remember it. */
  boolean isNew(Answer.When when, Situation at, Room room) {
    Object signature = signature(when, at);
    return !tried.has(List.of(signature, Room.ALL)) && tried.add(List.of(signature, room));
  }

  private Object signature(Answer.When when, Situation at) {
    Object known =
        switch (when) {
          case FIRST_MET -> List.of(at.step().role(), at.step().inReach(), footing(at));
          case LAST_ROUND -> at.step().inReach();
          case SEEN_BEFORE -> List.of(at.step().inReach(), at.run().isSettled(), memory(at));
          case MOVE_MET -> List.of(found(at), isPlanted(at), at.run().isSettled(), memory(at));
          case LINK_READ -> List.of(isPlanted(at), at.run().isSettled(), memory(at));
        };
    return List.of(when, places.of(at.call(), at.entry()), known);
  }

  /** A run whose harm would only be a warning must not take the turn of one that can fail. */
  private Object footing(Situation at) {
    boolean weak =
        places.isNew(at.call())
            && at.run().result().fired().stream()
                .anyMatch(
                    move ->
                        !move.guess().isEmpty()
                            || State.of(move) == State.Plain.FIFO
                            || State.of(move) == State.Plain.HARDLINK);
    return List.of(weak, at.run().memory().squats(at.entry()));
  }

  /** One scenario shows each harm that needs no timing by a planted move. */
  private boolean isPlanted(Situation at) {
    return at.met().call() < 0 && !tried.goesByLine();
  }

  private Object found(Situation at) {
    State state = State.of(at.met());
    return List.of(
        state instanceof State.Link link ? link.recipe().base() : state,
        at.run().memory().wasFollowed(at.met()),
        at.call().lookups().stream().map(each -> List.of(each.kind(), each.obstacle())).toList());
  }

  private Object memory(Situation at) {
    Memory memory = at.run().memory();
    return List.of(
        memory.latest(at.entry()).stream().map(this::seen).toList(),
        memory.held(at.entry()).stream().map(this::held).toList(),
        toggles(at),
        memory.decoySeen(at.call().subject().name()).map(this::seen));
  }

  /**
   * Each look between two toggles may have kept what it saw, so it matters where the later came.
   */
  private Object toggles(Situation at) {
    List<Fired> toggles = at.run().memory().toggles(at.entry());
    return List.of(
        toggles.stream().map(State::of).toList(),
        toggles.stream()
            .skip(1)
            .map(move -> places.of(at.run().trace().get(Math.max(0, move.call())), at.entry()))
            .toList());
  }

  private Object seen(Memory.Sighting sighting) {
    Call call = sighting.call();
    State state = State.of(sighting.move());
    return List.of(
        places.of(call, sighting.move().action().entry()),
        call.subject().kind(),
        state.isLink() ? state.move() : state);
  }

  /** Through a descriptor the target can also learn a decoy's path and content. */
  private Object held(Memory.Sighting sighting) {
    return State.of(sighting.move()) instanceof State.Link link
        ? List.of(
            seen(sighting),
            link.recipe().form() == Recipe.Form.PLAIN,
            sighting.call().subject().kind() == Kind.FILE ? link.recipe().base() : "")
        : seen(sighting);
  }
}
