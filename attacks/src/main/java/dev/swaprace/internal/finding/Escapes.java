package dev.swaprace.internal.finding;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.note.Note;
import dev.swaprace.internal.run.RunResult;
import dev.swaprace.model.Operation;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Remember the calls that left the root, so that the report can name those for which no harm was
 * shown.
 */
public final class Escapes {
  /** Say what a call got at, the gravest first. */
  private enum Got {
    DESCRIPTOR("opened or entered a decoy, and backed off"),
    WATCH("watched a decoy"),
    ATTRIBUTES("read a decoy's attributes"),
    NOTHING("failed on every decoy");

    final String words;

    Got(String words) {
      this.words = words;
    }
  }

  private record Escape(Got got, String site, String label) {}

  private final Map<String, Escape> escapes = new HashMap<>();
  private final Set<String> harmful = new HashSet<>();

  void enter(RunResult run) {
    run.harms().forEach(done -> harmful.add(done.site().place()));
    for (Call call : run.ownCalls()) {
      // To resolve a link is to look at the link.
      boolean resolves =
          call.operation() == Operation.REALPATH || call.operation() == Operation.READLINK;
      // A change that went through is harm, though an earlier one of the same file may have the
      // blame.
      boolean changed =
          call.request().destructive()
              && call.operation() != Operation.OPEN
              && call.operation() != Operation.RMDIR
              && !call.failed();
      if (call.escaped() && !resolves && !changed) {
        escapes.merge(
            call.site().place() + call.operation(),
            new Escape(
                got(call),
                call.site().place(),
                call.site().line().isEmpty()
                    ? "\"" + call.site().label() + "\""
                    : call.request().verb() + " at " + call.site().label()),
            (first, next) -> next.got().compareTo(first.got()) < 0 ? next : first);
      }
    }
  }

  private static Got got(Call call) {
    return switch (call.operation()) {
      case STAT, ACCESS, STATFS, GETXATTR -> Got.ATTRIBUTES;
      case WATCH -> call.failed() ? Got.NOTHING : Got.WATCH;
      case OPEN, CHDIR -> call.failed() ? Got.NOTHING : Got.DESCRIPTOR;
      default -> Got.NOTHING;
    };
  }

  Optional<Note> note() {
    List<String> harmless =
        escapes.values().stream()
            .filter(escape -> !harmful.contains(escape.site()))
            .sorted(Comparator.comparing(Escape::got).thenComparing(Escape::label))
            .map(escape -> escape.label() + " " + escape.got().words)
            .distinct()
            .toList();
    return harmless.isEmpty() ? Optional.empty() : Optional.of(Note.escapes(harmless));
  }
}
