package dev.swaprace.internal.model.secret;

import static java.util.stream.Collectors.joining;

import dev.swaprace.internal.system.text.Text;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Sum up an input, so that two runs can be compared by it. A checksum of the whole would let anyone
 * test a guess at a password in it, so only its number of lines and the paths that it aims at go
 * in.
 */
public final class Outline {
  static final Pattern PIECE = Pattern.compile("[^\\s\\p{Cntrl}\"',;:=()\\[\\]]+");
  private static final Pattern AIMED =
      Pattern.compile("(?:\\{(?:root|outside|granted|here)}|\\.\\./)(?:" + PIECE + ")?");

  /** From this size on, an input's length tells nothing of a secret in it. */
  private static final int LARGE = 1024;

  private Outline() {}

  public static String of(String input) {
    String paths =
        AIMED
            .matcher(input)
            .results()
            .map(MatchResult::group)
            .flatMap(path -> Stream.of(path.split("/")))
            .map(name -> Scope.ofInput(name, true) == Scope.EVERYWHERE ? "" : name)
            .collect(joining("/"));
    return Text.count(input.lines().count(), "line")
        + (input.length() < LARGE ? "" : ", " + Text.count(input.length(), "character"))
        + (paths.isEmpty() ? "" : ", paths " + Text.digest(8, paths));
  }
}
