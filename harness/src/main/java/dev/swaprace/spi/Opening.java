package dev.swaprace.spi;

import dev.swaprace.model.Kind;
import dev.swaprace.model.Operation;
import dev.swaprace.model.Reach;
import dev.swaprace.model.Role;
import java.util.Optional;

/** Describe one entry in the attacker's reach, as one call is about to look it up. */
public interface Opening {
  /** Give the call's operation, or nothing for a move made before the target starts. */
  Optional<Operation> operation();

  Role role();

  Kind kind();

  Reach reach();

  /** Say whether the scenario supplies decoy content at or below this entry. */
  boolean supplied();

  /** Say whether the clean run opens an empty file for reading, at or below this entry. */
  boolean emptyFileRead();
}
