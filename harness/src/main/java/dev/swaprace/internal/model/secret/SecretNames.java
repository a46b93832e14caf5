package dev.swaprace.internal.model.secret;

import java.util.Locale;
import java.util.regex.Pattern;

/** Tell from the name of a variable, an option or a key whether its value is a secret. */
final class SecretNames {
  private static final Pattern BETWEEN_WORDS = Pattern.compile("[^A-Za-z]+|(?<=[a-z])(?=[A-Z])");

  private static final Pattern SECRET =
      Pattern.compile(
          "(.* )?([a-z]*(password|passwd|passphrase|secret|token|apikey)|credentials?|creds|authorization|cookie)("
              + " .*)?|(.* )?(pass|pw|auth|pin|otp)|.+ (pwd|pat|key)|(.*"
              + " )?(api|access|private|signing) key .*");

  /** These say where a secret is, or whether one is wanted; or they are keys of another kind. */
  private static final Pattern ABOUT_ONE =
      Pattern.compile(
          "(no|ask|use|with|skip|show|max|num) .*|.*"
              + " (file|path|dir|url|uri|endpoint|name|user|username|id|type|length|size|count|limit|ttl|stdin|env|var|fd|sock|helper|command|prompt|error|exception|test)|(.*"
              + " )?(public|cache|sort|primary|foreign|partition|group|project|map) key");

  private SecretNames() {}

  static boolean isSecret(String name) {
    String words = BETWEEN_WORDS.matcher(name).replaceAll(" ").strip().toLowerCase(Locale.ROOT);
    return SECRET.matcher(words).matches() && !ABOUT_ONE.matcher(words).matches();
  }
}
