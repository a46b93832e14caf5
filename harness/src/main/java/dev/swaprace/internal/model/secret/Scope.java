package dev.swaprace.internal.model.secret;

import java.util.regex.Pattern;

/**
 * Say where a known value is looked for, from the narrowest to the widest. The more likely it is to
 * turn up by chance, the fewer places are searched.
 */
enum Scope {
  NOWHERE,
  /** In what the target printed or threw. */
  QUOTES,
  /** In notes and reasons too. */
  REMARKS,
  /** In commands, source and the names of entries too. */
  EVERYWHERE;

  private static final Pattern NOTHING =
      Pattern.compile(
          "(?i)|[01]|true|false|yes|no|on|off|none|null|c|posix|c\\.utf-?8|\\{(root|outside|granted|here|port)}(/[\\w./-]*)?");

  /**
   * These describe the machine or the session, and their values are all over an ordinary report.
   */
  private static final Pattern AMBIENT =
      Pattern.compile(
          "_|PATH|HOME|(OLD)?PWD|TMPDIR|USER|LOGNAME|SHELL|SHLVL|(COLOR)?TERM|LANG(UAGE)?|TZ|(LC|XDG)_\\w+|SWAPRACE_(REPLAY|LC_ALL)");

  private static final Pattern PATHS = Pattern.compile("[/~][\\w.@+/*: -]*");
  private static final Pattern WORD = Pattern.compile("\\p{L}{1,12}|[\\d.]{1,11}");
  private static final Pattern FILE = Pattern.compile("(?=\\S*/)\\S++|\\S+\\.[A-Za-z]\\w{0,4}");
  private static final Pattern GENERATED =
      Pattern.compile("(?=.*\\d)(?=.*[A-Za-z])(?![A-Za-z]+[\\d_.-]+$)\\S{10,}");

  /** Say whether a value is only a switch, or a place in the sandbox. */
  static boolean saysNothing(String value) {
    return NOTHING.matcher(value).matches();
  }

  static boolean isAmbient(String name) {
    return AMBIENT.matcher(name).matches();
  }

  /** Say whether a value may well be part of a longer word that has nothing to do with it. */
  static boolean needsEdges(String value) {
    return value.length() < 8 || WORD.matcher(value).matches();
  }

  static Scope ofCredential(String value) {
    if (value.length() < 3 || saysNothing(value)) {
      return NOWHERE;
    }
    boolean word = WORD.matcher(value).matches();
    return value.length() < (word ? 8 : 6) || (word && SecretNames.isSecret(value))
        ? QUOTES
        : EVERYWHERE;
  }

  /** Take a variable that was given to the target, or that it only inherited. */
  static Scope ofVariable(String name, String value, boolean given) {
    if (SecretNames.isSecret(name)) {
      return ofCredential(value);
    }
    if (value.length() < 6
        || saysNothing(value)
        || isAmbient(name)
        || (PATHS.matcher(value).matches() && (!given || name.matches(".*(PATH|HOME|DIR)")))) {
      return NOWHERE;
    }
    Scope scope = ofText(value);
    return given || scope != EVERYWHERE ? scope : REMARKS;
  }

  /** Take a line of the input, or a part of one. */
  static Scope ofInput(String piece, boolean line) {
    int least = line ? 4 : WORD.matcher(piece).matches() ? 8 : 6;
    return piece.length() < least || saysNothing(piece) ? NOWHERE : ofText(piece);
  }

  private static Scope ofText(String value) {
    if (WORD.matcher(value).matches() || FILE.matcher(value).matches()) {
      return QUOTES;
    }
    return GENERATED.matcher(value).matches() ? EVERYWHERE : REMARKS;
  }
}
