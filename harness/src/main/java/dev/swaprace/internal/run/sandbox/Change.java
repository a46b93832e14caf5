package dev.swaprace.internal.run.sandbox;

import static java.util.stream.Collectors.toSet;

import dev.swaprace.internal.model.call.Flag;
import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.call.Resolver;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.model.Operation;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Name what one call would do outside its sandbox.
 *
 * @param writing whether it opens a file to append to it, or to truncate it
 * @param paths those of its paths that lie there, with every link followed
 */
record Change(Operation operation, Set<Flag> writing, List<String> paths) {
  /** What can be written to with no file the worse for it. */
  static final List<String> HARMLESS_DEVICES =
      Stream.of("null", "zero", "full", "random", "urandom", "tty", "ptmx", "pts")
          .map(name -> "/dev/" + name)
          .toList();

  private static final Pattern OF_A_PROCESS = Pattern.compile("(?s)/proc/\\d+/.*");

  /** Give the change of a call that would change the paths at which its walks end. */
  static Change of(Request request, List<Resolver.Walk> walks, String sandbox) {
    return new Change(
        request.operation(),
        Stream.of(Flag.APPEND, Flag.TRUNCATE).filter(request.flags()::contains).collect(toSet()),
        walks.stream()
            .map(Resolver.Walk::reached)
            .filter(path -> counts(request.operation(), path, sandbox))
            .toList());
  }

  private static boolean counts(Operation operation, String path, String sandbox) {
    return !Paths.within(path, sandbox)
        && !isNameless(path)
        && !OF_A_PROCESS.matcher(path).matches()
        && !((operation == Operation.OPEN || operation == Operation.TRUNCATE)
            && HARMLESS_DEVICES.stream().anyMatch(device -> Paths.within(path, device)));
  }

  /** Say whether this is how {@code /proc} writes an open file that has no name. */
  static boolean isNameless(String path) {
    return path.endsWith(" (deleted)") && !Fs.lstat(path).exists();
  }
}
