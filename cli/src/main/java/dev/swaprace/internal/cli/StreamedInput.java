package dev.swaprace.internal.cli;

import dev.swaprace.internal.intercept.process.OwnInput;
import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.system.linux.Errno;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.linux.Poll;
import dev.swaprace.internal.system.text.Bytes;
import dev.swaprace.internal.system.text.UsageException;
import dev.swaprace.model.Kind;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Turn an input that can be read only once, such as a pipe, into text. Every run then gets the
 * same.
 */
final class StreamedInput {
  private static final int MAX_BYTES = 8 << 20;

  private final Map<String, String> read = new HashMap<>();

  Options inPlace(Options options) {
    String given = options.text(Option.STDIN, "");
    boolean own = Set.of("-", "/dev/stdin", "/dev/fd/0").contains(given);
    String path = options.absolute(given);
    if (!own
        && (given.isEmpty()
            || !(Fs.stat(path).kind() == Kind.FIFO || path.startsWith("/dev/fd/")))) {
      return options;
    }
    return options.with(
        Option.STDIN_TEXT,
        read.computeIfAbsent(own ? "-" : path, source -> read(source, options.timeout())));
  }

  private static String read(String source, Duration patience) {
    boolean own = source.equals("-");
    int descriptor = own ? 0 : Fs.open(Fs.CWD, source, Fs.NONBLOCK, 0);
    String what = own ? "Swaprace's own input" : "The input " + source;
    if (own && OwnInput.wasClosed()) {
      throw new UsageException(what + " is closed. Pipe something in, or give --stdin a file.");
    }
    if (descriptor < 0) {
      throw new UsageException(
          what
              + " cannot be opened: "
              + Errno.describe(-descriptor)
              + ". Name a file that you can read.");
    }
    boolean typed =
        own
            && Objects.requireNonNullElse(Fs.readLink("/proc/self/fd/0"), "")
                .matches("/dev/(pts/|tty).*");
    Poll poll = new Poll(descriptor);
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    try {
      while (all.size() <= MAX_BYTES) {
        if (!poll.await((typed ? Duration.ofDays(1) : patience).toNanos())) {
          throw new UsageException(
              what
                  + " neither ended nor gave more within the time-out. Close it, save it to a file"
                  + " for --stdin, or raise --timeout.");
        }
        byte[] part = Fs.read(descriptor);
        if (part == null) {
          throw new UsageException(what + " cannot be read. Give --stdin a file.");
        }

        if (part.length == 0) {
          return Bytes.decode(all.toByteArray());
        }
        all.writeBytes(part);
      }
    } finally {
      Fs.close(own ? -1 : descriptor);
    }
    throw new UsageException(
        what
            + " holds more than "
            + (MAX_BYTES >> 20)
            + " MiB, too much to keep in memory. Save it to a file, and give that to --stdin.");
  }
}
