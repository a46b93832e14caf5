package dev.swaprace.internal.model.secret;

import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;

/** Look for many known values in a text at once. */
final class KnownValues {
  /** The length of the shortest value that is looked for. */
  private static final int HEAD = 3;

  /** The least that must be left of a value that was cut short, for it to be masked. */
  private static final int STUMP = 4;

  private static final String CUT = "...";

  /**
   * Say how to mask a value.
   *
   * @param kept how much of the text that is looked for only leads up to the value, as {@code
   *     NAME=} does
   */
  private record Known(String mask, int kept, Scope scope, boolean needsEdges) {}

  private final NavigableMap<String, Known> values = new TreeMap<>();
  private final Map<String, NavigableSet<Integer>> lengths = new HashMap<>();

  /** Look for a value, where some text leads up to it. */
  void add(String lead, String value, String mask, Scope scope) {
    String text = lead + value;
    if (scope != Scope.NOWHERE && text.length() >= HEAD) {
      values.merge(
          text,
          new Known(mask, lead.length(), scope, Scope.needsEdges(value)),
          (first, next) -> next.scope().compareTo(first.scope()) > 0 ? next : first);
      lengths.computeIfAbsent(text.substring(0, HEAD), head -> new TreeSet<>()).add(text.length());
    }
  }

  /** Mask the values of this scope or a wider one; and from some place on, those of every scope. */
  String hide(String text, Scope least, int quoted) {
    StringBuilder out = new StringBuilder();
    Matcher masked = Mask.ANY.matcher(text);
    int done = 0;
    for (int at = 0; at + HEAD <= text.length(); at = Math.max(at + 1, done)) {
      if (text.startsWith(Mask.START, at) && masked.region(at, text.length()).lookingAt()) {
        out.append(text, done, masked.end());
        done = masked.end();
        continue;
      }
      Map.Entry<Integer, Known> found = at(text, at, at >= quoted ? Scope.QUOTES : least);
      if (found != null) {
        out.append(text, done, at + found.getValue().kept()).append(found.getValue().mask());
        done = found.getKey();
      }
    }
    return done == 0 ? text : out.append(text, done, text.length()).toString();
  }

  /** Find the longest value that starts here, with the place where it ends. */
  private Map.@Nullable Entry<Integer, Known> at(String text, int start, Scope least) {
    NavigableSet<Integer> possible = lengths.get(text.substring(start, start + HEAD));
    if (possible == null) {
      return null;
    }
    int cut = text.indexOf(CUT, start);
    if (cut - start >= STUMP && cut - start < possible.last()) {
      String stump = text.substring(start, cut);
      Map.Entry<String, Known> whole = values.higherEntry(stump);
      if (whole != null
          && whole.getKey().startsWith(stump)
          && whole.getValue().scope().compareTo(least) >= 0
          && whole.getValue().kept() < stump.length()) {
        return Map.entry(cut, whole.getValue());
      }
    }
    for (int length : possible.headSet(text.length() - start, true).descendingSet()) {
      Known known = values.get(text.substring(start, start + length));
      if (known != null
          && known.scope().compareTo(least) >= 0
          && !(known.needsEdges()
              && (isInWord(text, start - 1) || isInWord(text, start + length)))) {
        return Map.entry(start + length, known);
      }
    }
    return null;
  }

  private static boolean isInWord(String text, int at) {
    return at >= 0 && at < text.length() && Character.isLetterOrDigit(text.charAt(at));
  }
}
