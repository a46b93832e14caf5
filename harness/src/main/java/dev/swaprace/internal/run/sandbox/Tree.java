package dev.swaprace.internal.run.sandbox;

import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.linux.Pinned;
import dev.swaprace.internal.system.linux.Stat;
import dev.swaprace.internal.system.linux.SystemException;
import dev.swaprace.internal.system.text.Bytes;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.model.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;

/**
 * Hold files, directories and links in memory, to be written out again and again. The top is ".".
 */
public final class Tree {
  /** Hold one entry: a file's bytes, or a link's destination. A time of 0 is left to the system. */
  @SuppressWarnings("ArrayRecordComponent")
  public record Item(Kind kind, int mode, byte[] content, long modified) {
    public static Item directory() {
      return new Item(Kind.DIRECTORY, 0755, new byte[0], 0);
    }

    public static Item file(byte[] content) {
      return new Item(Kind.FILE, 0644, content, 0);
    }

    public static Item socket() {
      return new Item(Kind.OTHER, 0777, new byte[0], 0);
    }

    public Item withMode(int other) {
      return new Item(kind, other, content, modified);
    }

    public static Item link(String destination) {
      return new Item(Kind.LINK, 0777, Bytes.encode(destination), 0);
    }
  }

  private final Map<String, Item> items = new LinkedHashMap<>();

  /** Copy what a survey found. What cannot be read comes out empty, and FIFOs are left out. */
  public static Tree of(String top, Map<String, Stat> survey) {
    Tree tree = new Tree();
    survey.forEach(
        (name, stat) -> {
          String path = Paths.join(top, name);
          switch (stat.kind()) {
            case DIRECTORY ->
                tree.items.put(
                    name, new Item(Kind.DIRECTORY, stat.mode(), new byte[0], stat.modified()));
            case FILE ->
                tree.items.put(
                    name,
                    new Item(
                        Kind.FILE,
                        stat.mode() & 0777,
                        Objects.requireNonNullElse(Fs.contentUnnoticed(path), new byte[0]),
                        stat.modified()));
            case LINK ->
                tree.items.put(name, Item.link(Objects.requireNonNullElse(Fs.readLink(path), ".")));
            case OTHER -> tree.items.put(name, Item.socket());
            default -> {}
          }
        });
    return tree;
  }

  public Map<String, Item> items() {
    return items;
  }

  /** Put an item in, with directories for its parents, in place of whatever stands in its way. */
  public Tree put(String name, Item item) {
    if (!name.equals(".")) {
      Item parent = items.get(Paths.parent(name));
      if (parent == null || parent.kind() != Kind.DIRECTORY) {
        put(Paths.parent(name), Item.directory());
      }
    }
    Item old = items.put(name, item);
    if (old != null && old.kind() == Kind.DIRECTORY && item.kind() != Kind.DIRECTORY) {
      items.keySet().removeIf(other -> !other.equals(name) && Paths.within(other, name));
    }
    return this;
  }

  /** Take a name out with all below it, and leave directories for its parents. */
  public Tree remove(String name) {
    put(name, Item.file(new byte[0])).items.remove(name);
    return this;
  }

  /**
   * * Write everything below an existing directory. {@code {root}} at the start of a link's
   * destination becomes that directory.
   */
  public void writeInto(String top) {
    writeInto(top, name -> false);
  }

  /** Do the same, given a way to put a name there otherwise, which says whether it did. */
  void writeInto(String top, Predicate<String> placed) {
    List<Map.Entry<String, Item>> directories = new ArrayList<>();
    for (Map.Entry<String, Item> entry : items.entrySet()) {
      if (entry.getKey().equals(".") || placed.test(entry.getKey())) {
        continue;
      }
      String path = top + "/" + entry.getKey();
      Item item = entry.getValue();
      write(
          path,
          item.kind() == Kind.LINK && Paths.within(Bytes.decode(item.content()), "{root}")
              ? Item.link(top + Bytes.decode(item.content()).substring("{root}".length()))
              : item);

      if (item.kind() == Kind.DIRECTORY) {
        directories.add(entry);
      }
    }
    // Filling a directory changes its time, and needs it open. So these come last, deepest first.
    Collections.reverse(directories);
    for (Map.Entry<String, Item> entry : directories) {
      Item item = entry.getValue();
      if (item.modified() != 0) {
        Pinned.setTimes(top + "/" + entry.getKey(), item.modified(), item.modified());
      }
      if ((item.mode() & 0700) != 0700) {
        Pinned.chmod(top + "/" + entry.getKey(), item.mode());
      }
    }
    Item whole = items.get(".");
    if (whole != null && whole.modified() != 0) {
      Pinned.setTimes(top, whole.modified(), whole.modified());
    }
  }

  /** Write one item. A directory stays open to its owner, so that it can be filled. */
  public static void write(String path, Item item) {
    switch (item.kind()) {
      case DIRECTORY -> Trees.mkdir(path, item.mode() | 0700);
      case LINK ->
          SystemException.check(Pinned.symlink(Bytes.decode(item.content()), path), "create", path);
      case OTHER -> SystemException.check(Pinned.mksocket(path), "create", path);
      default ->
          Pinned.writeFile(path, item.content(), item.mode(), item.modified(), item.modified());
    }
  }
}
