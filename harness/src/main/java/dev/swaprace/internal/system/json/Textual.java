package dev.swaprace.internal.system.json;

/** Mark a record of one string, which JSON holds as that string. */
public interface Textual {
  String text();
}
