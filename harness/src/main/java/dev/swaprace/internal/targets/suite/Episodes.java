package dev.swaprace.internal.targets.suite;

import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.fix.Language;
import dev.swaprace.model.Operation;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Cut the calls that one run of a test makes in its temp directory into episodes. */
final class Episodes {
  private static final Pattern CONSTRUCTOR = Pattern.compile("<init>|(.*\\.)?__(post_)?init__");

  /** V8 names a constructor after its class. */
  private static final Pattern NODE_CONSTRUCTOR = Pattern.compile("(new )?\\p{Lu}\\w*");

  private final Map<String, Integer> occurrences = new HashMap<>();
  private final Set<String> methods = new HashSet<>();
  private @Nullable Episode current;
  private String line = "";
  private String entered = "";
  private boolean constructs;
  private boolean looksForLinks;
  private boolean onlyChecks;

  /** Take the next call, and give the episode that it falls in, if any. */
  @Nullable Episode next(Request request, Maker maker) {
    if (maker.party() == Maker.Party.TEST) {
      current = null;
    } else if (maker.party() == Maker.Party.PRODUCTION) {
      Frame test = maker.test();
      List<String> running =
          maker.site().frames().stream()
              .filter(frame -> frame.owner() == null)
              .map(Frame::stableMethod)
              .toList();
      Frame entry = maker.site().frames().get(maker.site().frames().size() - 1);
      if (current == null
          || (test != null && !test.label().equals(line) && !mayAwait(test, running))) {
        line = test == null ? "" : test.label();
        if (current == null || !guards(entry)) {
          current = new Episode(line, occurrences.merge(line, 1, Integer::sum));
          methods.clear();
          entered = entry.file();
          constructs =
              (entry.language() == Language.NODE ? NODE_CONSTRUCTOR : CONSTRUCTOR)
                  .matcher(entry.method())
                  .matches();
          looksForLinks = false;
          onlyChecks = true;
        }
      }
      looksForLinks |=
          request.checks() && (!request.follows(0) || request.operation() == Operation.REALPATH);
      onlyChecks &= request.checks();
      methods.addAll(running);
    }
    return current;
  }

  /** Say whether the episode so far is a check on which this next call of the same code relies. */
  private boolean guards(Frame entry) {
    return looksForLinks && (constructs || onlyChecks) && entry.file().equals(entered);
  }

  /** Give the line of the test that production code now works for. */
  String line() {
    return line;
  }

  /** In Node, the line that awaits some work need not be the one that started it. */
  private boolean mayAwait(Frame test, List<String> running) {
    return test.language() == Language.NODE
        && Objects.equals(test.position(), 0)
        && running.stream().anyMatch(methods::contains);
  }
}
