package dev.swaprace.internal.model.secret;

import dev.swaprace.internal.model.options.Options.Variable;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Know the secrets of a run, which are what it was given and what this process inherited, and mask
 * them in a text.
 */
public final class Secrets {
  /**
   * Starts the name of a variable that gives a replay a credential which no other variable held.
   */
  private static final String NUMBERED = "$SWAPRACE_SECRET_";

  /** Swaprace brings in the target's words with one of these. */
  private static final Pattern QUOTE =
      Pattern.compile(
          "^Output: |It said: |\\bthrew |exited with \\d+: |(Exception|Error|Failed): |(alone|no"
              + " attack|assertion|greeting|ran|search) \\(");

  /**
   * So much of an input is taken apart. The rest is searched for each word that the target printed.
   */
  private static final int INDEXED = 1 << 17;

  private final KnownValues known = new KnownValues();
  private final Map<String, String> labels = new HashMap<>();
  private final Map<String, String> byLabel = new HashMap<>();
  private final Set<String> inputs;
  private int numbered;

  /** The order is fixed, so that the same run gives each secret the same label. */
  public Secrets(Given given) {
    inputs = Set.copyOf(given.inputs);
    List<Variable> inherited = inherited();
    given.variables.forEach(variable -> variable(variable, true));
    inherited.forEach(variable -> variable(variable, false));
    given.commands.stream()
        .flatMap(List::stream)
        .filter(Mask::isIn)
        .flatMap(word -> Mask.labels(word).stream())
        .filter(label -> label.matches(Pattern.quote(NUMBERED) + "\\d{1,6}"))
        .forEach(
            label ->
                numbered =
                    Math.max(numbered, Integer.parseInt(label.substring(NUMBERED.length()))));
    given.commands.forEach(this::command);
    given.credentials.forEach(this::credential);
    Set<String> pieces = new HashSet<>();
    given.inputs.forEach(
        input ->
            input(input.substring(0, Math.min(INDEXED, input.length())), pieces, given.entries));
    given.variables.forEach(variable -> parts(variable, true));
    inherited.forEach(variable -> parts(variable, false));
    // A build hands its own -D options on to the JVM of its tests.
    for (String key : new TreeSet<>(System.getProperties().stringPropertyNames())) {
      if (SecretNames.isSecret(key)) {
        credential(System.getProperty(key, ""));
      }
    }
  }

  private static List<Variable> inherited() {
    return new TreeMap<>(System.getenv())
        .entrySet().stream().map(entry -> new Variable(entry.getKey(), entry.getValue())).toList();
  }

  static String label(String variable) {
    return variable.matches("[^<>\\s]+") ? "$" + variable : Mask.OPTION;
  }

  private void variable(Variable variable, boolean given) {
    String label = label(variable.name());
    String value = variable.value();
    Scope scope = Scope.ofVariable(variable.name(), value, given);
    byLabel.merge(label, value, (first, next) -> given ? next : first);
    if (scope.compareTo(Scope.REMARKS) >= 0 || SecretNames.isSecret(variable.name())) {
      labels.putIfAbsent(value, label);
    }
    known.add("", value, Mask.of(label), scope);
    // A listing of the environment shows which value is whose, however short.
    if (!Scope.saysNothing(value) && (given || !Scope.isAmbient(variable.name()))) {
      known.add(variable.name() + "=", value, Mask.of(label), Scope.QUOTES);
    }
  }

  /** A part of a value may be shown without the rest. */
  private void parts(Variable variable, boolean given) {
    String value = variable.value();
    if (!Scope.isAmbient(variable.name())) {
      Credentials.in(value, Credentials.Context.TEXT).forEach(span -> credential(span.in(value)));
    }
    if (!value.equals(value.strip()) || value.contains("\n")) {
      for (String line : value.lines().map(String::strip).toList()) {
        Scope scope = Scope.ofVariable(variable.name(), line, given);
        known.add("", line, scope == Scope.EVERYWHERE ? maskFor(line) : Mask.PLAIN, scope);
      }
    }
  }

  private void command(List<String> words) {
    List<List<Credentials.Span>> found = Credentials.in(words);
    for (int i = 0; i < words.size(); i++) {
      String word = words.get(i);
      for (Credentials.Span span : found.get(i)) {
        String value = span.in(word);
        credential(value);
        // Once the words are joined, as in a scenario's name, only this shows where a short value
        // ends.
        String lead =
            span.start() > 0 || i == 0 ? word.substring(0, span.start()) : words.get(i - 1) + " ";
        if (!lead.isEmpty() && span.equals(found.get(i).get(0))) {
          known.add(lead, value, maskFor(value), Scope.EVERYWHERE);
        }
      }
    }
  }

  private void credential(String value) {
    known.add("", value, maskFor(value), Scope.ofCredential(value));
  }

  private String maskFor(String value) {
    String label = labels.computeIfAbsent(value, unused -> NUMBERED + ++numbered);
    byLabel.putIfAbsent(label, value);
    return Mask.of(label);
  }

  private void input(String text, Set<String> pieces, Set<String> entries) {
    Set<String> credentials = new LinkedHashSet<>();
    Credentials.in(text, Credentials.Context.TEXT).forEach(span -> credentials.add(span.in(text)));
    credentials.forEach(value -> piece(value, Scope.ofCredential(value), pieces));
    for (String line : text.lines().map(String::strip).toList()) {
      Stream.concat(Stream.of(line), Outline.PIECE.matcher(line).results().map(MatchResult::group))
          .forEach(
              piece ->
                  piece(
                      piece,
                      entries.contains(piece)
                          ? Scope.NOWHERE
                          : Scope.ofInput(piece, piece.equals(line)),
                      pieces));
    }
  }

  private void piece(String piece, Scope scope, Set<String> pieces) {
    if (pieces.add(piece) && scope != Scope.NOWHERE) {
      String label = Mask.INPUT + (scope == Scope.EVERYWHERE ? "#" + pieces.size() : "");
      if (scope == Scope.EVERYWHERE) {
        byLabel.put(label, piece);
      }
      known.add("", piece, Mask.of(label), scope);
    }
  }

  /** Find the value that a mask's label stands for. */
  public Optional<String> valueOf(String label) {
    return Optional.ofNullable(byLabel.get(label));
  }

  /** Mask a message, which may quote the target. */
  public String inRemark(String text) {
    Matcher quote = QUOTE.matcher(text);
    return quoting(text, quote.find() ? quote.end() : text.length());
  }

  /** Mask a text that is the target's own. */
  String inQuote(String text) {
    return quoting(text, 0);
  }

  private String quoting(String text, int start) {
    List<String> large = inputs.stream().filter(input -> input.length() > INDEXED).toList();
    String quote =
        large.isEmpty()
            ? text.substring(start)
            : Outline.PIECE
                .matcher(text.substring(start))
                .replaceAll(
                    piece ->
                        Matcher.quoteReplacement(
                            Scope.ofInput(piece.group(), false) != Scope.NOWHERE
                                    && large.stream()
                                        .anyMatch(input -> input.contains(piece.group()))
                                ? Mask.of(Mask.INPUT)
                                : piece.group()));
    return byShape(
        known.hide(text.substring(0, start) + quote, Scope.REMARKS, start),
        Credentials.Context.TEXT);
  }

  /** Mask the name of a scenario, in the same way in every environment. */
  public String inTitle(String text) {
    return Mask.plain(in(text, Credentials.Context.TEXT));
  }

  /** A shape may take in only a part of a value that is known, so those go first. */
  String in(String text, Credentials.Context context) {
    return byShape(everywhere(text), context);
  }

  private String everywhere(String text) {
    return known.hide(text, Scope.EVERYWHERE, text.length());
  }

  List<String> inCommand(List<String> words) {
    List<List<Credentials.Span>> found = Credentials.in(words);
    return IntStream.range(0, words.size())
        .mapToObj(i -> everywhere(mask(words.get(i), found.get(i))))
        .toList();
  }

  boolean isInput(String text) {
    return inputs.contains(text);
  }

  private String byShape(String text, Credentials.Context context) {
    return mask(text, Credentials.in(text, context));
  }

  private String mask(String text, List<Credentials.Span> spans) {
    if (spans.isEmpty()) {
      return text;
    }
    StringBuilder out = new StringBuilder();
    int done = 0;
    for (Credentials.Span span : spans) {
      out.append(text, done, span.start()).append(Mask.of(labels.get(span.in(text))));
      done = span.end();
    }
    return out.append(text, done, text.length()).toString();
  }
}
