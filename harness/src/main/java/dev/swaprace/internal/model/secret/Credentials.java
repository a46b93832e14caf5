package dev.swaprace.internal.model.secret;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Find what is plainly a credential by its shape, or by the name that stands before it. */
final class Credentials {
  /** Point at a part of a text. */
  record Span(int start, int end) {
    String in(String text) {
      return text.substring(start, end);
    }
  }

  /** Say what kind of text it is, and so which shapes count. */
  enum Context {
    /** A name that must stay usable, as a test's. Only a value that shows what it is counts. */
    NAME,
    /** Source code, where what follows a name is mostly an expression. */
    CODE,
    TEXT
  }

  /** The first group of each is the credential. A text that lacks the hint is not searched. */
  private record Shape(String hint, Pattern pattern) {
    Shape(String hint, String pattern) {
      this(hint, Pattern.compile(pattern));
    }
  }

  private static final List<Shape> SHAPES =
      List.of(
          new Shape("://", "://[^\\s/:@]*+:([^\\s/]+)@"),
          new Shape(
              ":",
              "(?i)\\bauthorization[\"']?: ?[\"']?(?:(?:basic|bearer|token|digest|negotiate)"
                  + " ++)?+([\\w.~+/=-]{4,}+)(?![(\\[])"),
          new Shape("earer ", "\\b[Bb]earer ((?=[\\w.~+/-]*\\d)[\\w.~+/=-]{8,})"),
          new Shape("ookie: ", "\\b[Cc]ookie: ([\\w.-]+=[^\"'\\r\\n]+)"),
          new Shape("curl", "\\bcurl\\b.{0,500}? (?:-u ?|--user[ =])[\"']?[^\\s:]*:([^\\s\"']+)"),
          // Elsewhere, what follows the colon may be a group, which is a plain word or a number.
          new Shape(
              "-u",
              "(?:^| )(?:-u |--user["
                  + " =])[\"']?[^\\s:]+:(?![a-z_-]+(?:[\\s\"']|$)|\\d+(?:[\\s\"']|$))([^\\s\"']+)"),
          new Shape("sshpass", "\\bsshpass -p ?[\"']?([^\\s\"']+)"),
          new Shape("mysql", "\\bmysql\\w* (?:.{0,500}? )?-p([^\\s\"']+)"),
          new Shape(" login ", "\\b(?:docker|podman) login (?:.{0,500}? )?-p [\"']?([^\\s\"']+)"),
          new Shape("PRIVATE KEY", "-----BEGIN [A-Z ]*PRIVATE KEY-----\\s*+([^-]{16,})"),
          new Shape(
              "Output: ",
              "^Output: ((?=.*[a-z])(?=.*[A-Z])[A-Za-z0-9+/]{64}(?:[A-Za-z0-9+/]{6})?)$"),
          new Shape(
              "",
              "(?<![A-Za-z0-9])(gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\\w{20,}|glpat-[\\w-]{20,}|xox[abeprs]-[\\w-]{10,}"
                  + "|A[KS]IA[A-Z0-9]{16}|AIza[\\w-]{30,}|sk-(?=[\\w-]*\\d)[\\w-]{20,}|[sr]k_(?:live|test)_\\w{10,}"
                  + "|(?:npm|hf)_[A-Za-z0-9]{30,}|pypi-Ag[\\w-]{30,}|eyJ[\\w-]{8,}\\.[\\w-]{8,}\\.[\\w-]*)"));

  private static final Pattern NAMED =
      Pattern.compile(
          "(?<![\\w./-])(?:([\\w.-]{2,80}+)(\\\\?[\"']? ?[=:] ?)|(--?[A-Za-z][\\w.-]{1,80}+)( ))");

  private static final Pattern VALUE =
      Pattern.compile(
          "\\\\\"([^\"\\n]+)\\\\\"|\"([^\"\\n]+)\"|'([^'\\n]+)'|([^\\s\"'=][^\\s\"']*)");
  private static final Pattern NEXT_PARAMETER = Pattern.compile("&[\\w.-]+=|[;,]$|,[\\w.-]+=");
  private static final Pattern STAND_IN =
      Pattern.compile("(?s)\\$[A-Za-z_{(@*].*|\\$\\d|\\{\\w*}|%s|\\*+|<\\w+>.*|VALUE\\W*");

  /** What follows an option that takes no value, or one that a sentence mentions. */
  private static final Pattern NO_VALUE =
      Pattern.compile(
          "-.*|[|&;<>]+|\\.{0,2}/[a-z0-9_./-]*|(is|was|must|needs|requires|option|flag|argument|and|or|to|for|with|in)\\W?");

  private Credentials() {}

  /** List those of a text, in order, with no overlap. */
  static List<Span> in(String text, Context context) {
    List<Span> found = new ArrayList<>();
    for (Shape shape : SHAPES) {
      if (text.length() > 8 && text.contains(shape.hint())) {
        for (Matcher match = shape.pattern().matcher(text); match.find(); ) {
          if (!standsIn(match.group(1))) {
            found.add(new Span(match.start(1), match.end(1)));
          }
        }
      }
    }
    if (context != Context.NAME) {
      for (Matcher name = NAMED.matcher(text); name.find(); ) {
        valueAfter(name, text, context).ifPresent(found::add);
      }
    }
    return apart(found, text);
  }

  private static Optional<Span> valueAfter(Matcher named, String text, Context context) {
    int group = named.group(1) != null ? 1 : 3;
    String name = named.group(group);
    String between = named.group(group + 1);
    Matcher value = VALUE.matcher(text).region(named.end(), text.length());
    if (!SecretNames.isSecret(name)
        || name.equalsIgnoreCase("authorization")
        || !value.lookingAt()) {
      return Optional.empty();
    }
    int part =
        IntStream.rangeClosed(1, 4)
            .filter(each -> value.group(each) != null)
            .findFirst()
            .orElseThrow();
    boolean quoted = part < 4;
    Matcher next = NEXT_PARAMETER.matcher(value.group(part));
    Span span =
        new Span(
            value.start(part),
            !quoted && next.find() ? value.start(part) + next.start() : value.end(part));
    String given = span.in(text);
    boolean counts;
    if (quoted) {
      counts = true;
    } else if (group == 3) {
      counts = !NO_VALUE.matcher(given).matches();
    } else if (context == Context.CODE) {
      counts =
          between.equals("=") && name.matches("-.*|[A-Z0-9_]+") && !given.matches(".*[(\\[`].*");
    } else {
      // After a colon, a word is more likely the rest of a message, and a small number a line.
      counts =
          between.endsWith("=")
              || (name.matches("(?i)x-.*") && given.length() > 3)
              || (given.length() >= 6 && given.matches(".*\\d.*"));
    }
    return counts && !given.isEmpty() && !standsIn(given) ? Optional.of(span) : Optional.empty();
  }

  private static boolean standsIn(String value) {
    return STAND_IN.matcher(value).matches() || Scope.saysNothing(value);
  }

  /**
   * List those of each word of a command. A value that fills the rest of its word may hold
   * anything.
   */
  static List<List<Span>> in(List<String> words) {
    String line = String.join(" ", words);
    List<Span> all = in(line, Context.TEXT);
    List<List<Span>> byWord = new ArrayList<>();
    int start = 0;
    for (int i = 0; i < words.size(); i++) {
      String word = words.get(i);
      List<Span> found = new ArrayList<>();
      for (Span span : all) {
        if (span.start() >= start && span.start() < start + word.length()) {
          found.add(new Span(span.start() - start, Math.min(word.length(), span.end() - start)));
        }
      }
      wholeValue(i == 0 ? "" : words.get(i - 1), word).ifPresent(found::add);
      byWord.add(apart(found, word));
      start += word.length() + 1;
    }
    return byWord;
  }

  private static Optional<Span> wholeValue(String before, String word) {
    if (before.matches("--?[\\w.-]+")
        && SecretNames.isSecret(before)
        && !NO_VALUE.matcher(word).matches()
        && !Scope.saysNothing(word)) {
      return Optional.of(new Span(0, word.length()));
    }
    Matcher named = NAMED.matcher(word);
    boolean script = before.matches("-[a-z]*c");
    for (int at = 0;
        !script && named.find() && named.start() == at && "=".equals(named.group(2));
        at = named.end()) {
      if (SecretNames.isSecret(named.group(1)) && !Scope.saysNothing(word.substring(named.end()))) {
        return Optional.of(new Span(named.end(), word.length()));
      }
    }
    return Optional.empty();
  }

  /** Join those that overlap, and leave out those that are masked already. */
  private static List<Span> apart(List<Span> spans, String text) {
    if (spans.isEmpty()) {
      return spans;
    }
    List<MatchResult> masks = Mask.ANY.matcher(text).results().toList();
    List<Span> apart = new ArrayList<>();
    spans.sort(Comparator.comparingInt(Span::start));
    for (Span span : spans) {
      if (masks.stream()
          .anyMatch(mask -> mask.start() <= span.start() && span.start() < mask.end())) {
        continue;
      }
      int last = apart.size() - 1;
      if (last >= 0 && span.start() < apart.get(last).end()) {
        apart.set(
            last, new Span(apart.get(last).start(), Math.max(span.end(), apart.get(last).end())));
      } else {
        apart.add(span);
      }
    }
    return apart;
  }
}
