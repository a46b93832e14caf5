package dev.swaprace.internal.moves;

import dev.swaprace.model.Role;
import dev.swaprace.spi.Entry;
import dev.swaprace.spi.Move;
import dev.swaprace.spi.Opening;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Make a call fail with an errno that it can really give, to reach fallback and clean-up code. */
final class Fail implements Move {
  @Override
  public String name() {
    return Moves.FAIL;
  }

  @Override
  public boolean byDefault() {
    return false;
  }

  @Override
  public boolean changesEntry() {
    return false;
  }

  @Override
  public List<String> variants(Opening opening) {
    if (opening.role() != Role.LEAF || opening.operation().isEmpty()) {
      return List.of();
    }
    return switch (opening.operation().get()) {
      case RENAME -> List.of("exdev", "enospc", "eacces");
      case LINK -> List.of("exdev", "eopnotsupp", "eacces");
      case OPEN, MKDIR, MKNOD, SYMLINK, TRUNCATE -> List.of("enospc", "eacces");
      case CHMOD, CHOWN, SETXATTR, GETXATTR -> List.of("eopnotsupp", "eacces");
      default -> List.of("eacces");
    };
  }

  @Override
  public boolean apply(String variant, Entry entry) {
    return entry.failCall(variant);
  }

  @Override
  public boolean plantable() {
    return false;
  }

  @Override
  public int weight() {
    return 4;
  }

  @Override
  public Optional<String> needs(String variant) {
    return Optional.of("a call that fails with " + variant.toUpperCase(Locale.ROOT));
  }

  @Override
  public Wording describe(String variant, String entry, String decoy, boolean planted) {
    return new Wording(name(), "the next call with " + variant.toUpperCase(Locale.ROOT), "");
  }
}
