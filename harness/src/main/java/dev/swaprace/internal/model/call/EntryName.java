package dev.swaprace.internal.model.call;

import dev.swaprace.internal.system.json.Textual;
import dev.swaprace.internal.system.text.Glob;
import dev.swaprace.internal.system.text.Paths;
import org.jspecify.annotations.Nullable;

/**
 * Name an entry in a way that holds in every sandbox. In the root, the text is the relative path;
 * the root itself is "." and its parent "..". In another territory it starts with that territory's
 * name, as in {@code /<tmp>/a}, which no relative path can.
 */
public record EntryName(String text) implements Comparable<EntryName>, Textual {
  public static final EntryName ROOT = new EntryName(".");
  public static final EntryName ANCESTOR = new EntryName("..");

  /** The directory that hostile input can aim at. */
  public static final EntryName OUTSIDE = new EntryName("../root-outside");

  /** Stands for every path outside the territories and their decoys. */
  public static final EntryName ELSEWHERE = new EntryName("<elsewhere>");

  /** Name the directory of a territory other than the root. */
  public static EntryName topOf(String territory) {
    return new EntryName("/<" + territory + ">");
  }

  /** Read a name or a glob that a user wrote for a swap, and refuse one that leaves the root. */
  public static EntryName parse(String given) {
    return given.equals(ANCESTOR.text)
        ? ANCESTOR
        : new EntryName(Paths.inside(given.replaceFirst("^(\\{root}|<root>)(/|$)", "")));
  }

  /** Refuse a stored name that would lead out of the sandbox. */
  public void requireInside() {
    if (!isAncestor()) {
      Paths.inside(path());
    }
  }

  /** Give the directory of its territory. */
  public EntryName top() {
    int end = text.indexOf('/', 1);
    return !text.startsWith("/<") ? ROOT : end < 0 ? this : new EntryName(text.substring(0, end));
  }

  /** Give its path relative to its territory. */
  public String path() {
    return Paths.below(text, top().text);
  }

  public boolean isRoot() {
    return equals(ROOT);
  }

  public boolean isAncestor() {
    return equals(ANCESTOR);
  }

  /** Say whether it is the directory of a territory, such as the root. */
  public boolean isTop() {
    return equals(top());
  }

  /** Say whether it lies in the root's parent, but not in the root. */
  public boolean isBesideRoot() {
    return text.startsWith("../");
  }

  /** Say whether it lies below the directory of a territory. */
  public boolean isInside() {
    return !isTop() && !isAncestor() && !isBesideRoot() && !equals(ELSEWHERE);
  }

  /** Say whether an entry is this one, or lies below it. */
  public boolean holds(EntryName other) {
    return isAncestor() ? other.top().isRoot() : Paths.within(other.text, text);
  }

  /** Give the directory of an entry that {@link #isInside}. */
  public EntryName parent() {
    return new EntryName(Paths.parent(text));
  }

  public EntryName resolve(String relative) {
    return new EntryName(Paths.join(text, relative));
  }

  public String leaf() {
    return Paths.leaf(text);
  }

  public boolean matches(Glob glob) {
    return glob.matches(top().isRoot() ? text : inFull());
  }

  /** Write it as in a list of calls or moves. */
  public String label() {
    return isRoot() || !top().isRoot() || OUTSIDE.holds(this) ? inFull() : text;
  }

  /** Write it where it stands alone, and ".." would be unclear. */
  public String heading() {
    return isAncestor() ? inFull() : label();
  }

  /** Write it with its territory, as in {@code <root>/a}. */
  public String inFull() {
    if (OUTSIDE.holds(this)) {
      return Paths.join("<outside>", Paths.below(text, OUTSIDE.text));
    }
    return top().isRoot() ? Paths.join("<root>", text) : text.substring(1);
  }

  /** Say in words which directory it lies in. */
  public String directory() {
    return isTop()
        ? "the parent of " + inFull()
        : isAncestor() ? "a directory above the parent of <root>" : parent().inFull();
  }

  @Override
  public int compareTo(EntryName other) {
    return text.compareTo(other.text);
  }

  // Written out, since every lookup compares names, and a record's own methods are slow in a young
  // JVM.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof EntryName name && text.equals(name.text);
  }

  @Override
  public int hashCode() {
    return text.hashCode();
  }

  @Override
  public String toString() {
    return text;
  }
}
