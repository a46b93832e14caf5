package dev.swaprace.oracle;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import net.bytebuddy.jar.asm.Type;

/** A file system in memory, which knows whose each file is and notices every harm as it is done. */
final class ModelKernel implements Kernel {
  /** Ends a run at its first harm, before anything is changed. */
  static final class Harmed extends RuntimeException {
    private static final long serialVersionUID = 1;

    final String what;

    final String through;

    Harmed(String what, String through) {
      super(what, null, false, false);
      this.through = through;
      this.what = what;
    }
  }

  enum Owner {
    TARGET,
    ATTACKER,
    /** The target's user's, but outside the root. */
    VICTIM
  }

  static final class Node {
    final Type type;
    final int inode;
    final Owner owner;
    final Map<String, Node> children;
    int mode;
    String text = "";
    Node parent;
    String name = "";

    Node(Type type, int inode, Owner owner, int mode) {
      this.type = type;
      this.inode = inode;
      this.owner = owner;
      this.mode = mode;
      children = type == Type.DIRECTORY ? new TreeMap<>() : Map.of();
    }

    String path() {
      return parent == null ? "" : parent.path() + "/" + name;
    }

    /** No run gets to change the victim's files, so all copies share them. */
    Node copy(Node above) {
      if (owner == Owner.VICTIM) {
        return this;
      }
      Node copy = new Node(type, inode, owner, mode);
      copy.text = text;
      copy.name = name;
      copy.parent = above;
      children.forEach((child, node) -> copy.children.put(child, node.copy(copy)));
      return copy;
    }
  }

  /** A name in a directory, which may be free. */
  record Place(Node directory, String name) {
    Node node() {
      return name.isEmpty() ? directory : directory.children.get(name);
    }
  }

  private final Node top;
  private final List<Node> descriptors = new ArrayList<>();
  private int inodes;
  private List<Place> visited;

  /** The name of the link that the latest call to follow one started from, looks apart. */
  private String followed = "";

  /** Who makes the calls. Only the target's can do harm. */
  Owner acting = Owner.TARGET;

  /** Whether the attacker is another user, and a harm ends the run. */
  boolean otherUser;

  boolean judging;

  /** Hears of each harm, in a run that is to go on. Such a run must have its own victim's files. */
  BiConsumer<String, Node> harms;

  ModelKernel() {
    top = new Node(Type.DIRECTORY, 0, Owner.TARGET, 0755);
  }

  ModelKernel(ModelKernel original) {
    top = original.top.copy(null);
    inodes = original.inodes;
  }

  /**
   * Put a copy of the victim's in a free place, or with nothing to copy a new file or directory.
   */
  Node copyForVictim(Node original, Type otherwise, Node directory, String name) {
    Type type = original == null ? otherwise : original.type;
    Node copy =
        new Node(
            type,
            ++inodes,
            Owner.VICTIM,
            original != null ? original.mode : type == Type.FILE ? 0600 : 0700);
    attach(copy, new Place(directory, name));
    if (original != null) {
      copy.text = original.text;
      original.children.forEach((child, node) -> copyForVictim(node, otherwise, copy, child));
    }
    return copy;
  }

  /** List the names that a call would look up. */
  List<Place> lookedUp(int at, String path, boolean follow) {
    List<Place> places = new ArrayList<>();
    visited = places;
    try {
      find(at, path, follow);
    } catch (Failure stopped) {
      return places;
    } finally {
      visited = null;
    }
    return places;
  }

  Node at(String path) {
    try {
      return find(NO_DIRECTORY, path, false).node();
    } catch (Failure missing) {
      return null;
    }
  }

  /** Write down all that the rest of a run can depend on. */
  void describe(StringBuilder out) {
    describe(top, out);
    descriptors.forEach(node -> out.append(node == null ? -1 : node.inode).append(','));
  }

  private static void describe(Node node, StringBuilder out) {
    if (node.owner != Owner.VICTIM) {
      out.append(node.name).append(node.inode).append(node.text).append(node.mode).append('(');
      node.children.values().forEach(child -> describe(child, out));
      out.append(')');
    }
  }

  private Place find(int at, String path, boolean follow) {
    if (path.startsWith("/proc/self/fd/")) {
      int end = path.indexOf('/', 14);
      return walk(
          descriptors.get(Integer.parseInt(path.substring(14, end))),
          path.substring(end + 1),
          follow,
          0);
    }
    return walk(at == NO_DIRECTORY ? top : descriptors.get(at), path, follow, 0);
  }

  private Place walk(Node start, String path, boolean follow, int links) {
    Place place = new Place(path.startsWith("/") ? top : start, "");
    for (int from = 0, to; from < path.length(); from = to + 1) {
      to = path.indexOf('/', from) < 0 ? path.length() : path.indexOf('/', from);
      String name = path.substring(from, to);
      if (name.isEmpty()) {
        continue;
      }
      Node directory = existing(place);
      require(directory.type == Type.DIRECTORY, Failure.ENOTDIR);
      place = name.equals("..") ? new Place(directory.parent, "") : new Place(directory, name);
      if (visited != null && !place.name().isEmpty()) {
        visited.add(place);
      }
      Node node = place.node();
      if (node != null && node.type == Type.LINK && (follow || to < path.length())) {
        require(links < 8, Failure.ELOOP);
        if (links == 0 && visited == null) {
          followed = name;
        }
        place = walk(directory, node.text, true, links + 1);
      }
    }
    return place;
  }

  private static void require(boolean holds, int errno) {
    if (!holds) {
      throw new Failure(errno);
    }
  }

  private static Node existing(Place place) {
    require(place.node() != null, Failure.ENOENT);
    return place.node();
  }

  /**
   * The target touches something. What is the victim's is harm, and what another user made can be.
   */
  private void touch(Node node, String what, boolean adopts) {
    if (judging
        && acting == Owner.TARGET
        && (node.owner == Owner.VICTIM || (adopts && isOthers(node)))) {
      if (harms == null) {
        throw new Harmed(
            what,
            node.owner == Owner.VICTIM
                ? followed
                : node.type == Type.DIRECTORY && node.name.equals("d") ? "d" : "f");
      }
      harms.accept(what, node);
    }
  }

  private boolean isOthers(Node node) {
    return otherUser && node.owner == Owner.ATTACKER;
  }

  private void requireOwner(Node node) {
    require(acting != Owner.TARGET || !isOthers(node) || RealKernel.PRIVILEGED, Failure.EPERM);
  }

  private Node add(Place place, Type type, int mode) {
    require(place.node() == null, Failure.EEXIST);
    touch(place.directory(), "create in", true);
    return attach(new Node(type, ++inodes, acting, mode), place);
  }

  private static Node attach(Node node, Place place) {
    node.parent = place.directory();
    node.name = place.name();
    place.directory().children.put(place.name(), node);
    return node;
  }

  private void detach(Place place) {
    touch(place.directory(), "delete in", false);
    place.directory().children.remove(place.name());
  }

  @Override
  public int open(int at, String path, Set<Open> flags, int mode) {
    boolean exclusive = flags.contains(Open.EXCLUSIVE);
    Place place = find(at, path, !flags.contains(Open.NOFOLLOW) && !exclusive);
    Node node =
        flags.contains(Open.CREATE) && (exclusive || place.node() == null)
            ? add(place, Type.FILE, mode)
            : existing(place);
    require(!flags.contains(Open.DIRECTORY) || node.type == Type.DIRECTORY, Failure.ENOTDIR);
    require(node.type != Type.LINK, Failure.ELOOP);
    require(node.type != Type.DIRECTORY || !flags.contains(Open.WRITE), Failure.EISDIR);
    require(node.type != Type.SOCKET, Failure.ENXIO);
    if (flags.contains(Open.TRUNCATE)) {
      touch(node, "truncate", true);
      node.text = "";
    }
    descriptors.add(node);
    return descriptors.size() - 1;
  }

  @Override
  public Status stat(int at, String path, boolean follow) {
    return look(() -> status(existing(find(at, path, follow))));
  }

  private <T> T look(Supplier<T> call) {
    String before = followed;
    try {
      return call.get();
    } finally {
      followed = before;
    }
  }

  @Override
  public Status fstat(int descriptor) {
    return status(descriptors.get(descriptor));
  }

  private Status status(Node node) {
    return new Status(node.type, node.inode, node.mode, !isOthers(node));
  }

  @Override
  public String readlink(int at, String path) {
    Node node = look(() -> existing(find(at, path, false)));
    require(node.type == Type.LINK, Failure.EINVAL);
    return node.text;
  }

  @Override
  public String realpath(String path) {
    return look(() -> existing(find(NO_DIRECTORY, path, true)).path());
  }

  @Override
  public void mkdir(int at, String path, int mode) {
    add(find(at, path, false), Type.DIRECTORY, mode);
  }

  @Override
  public void unlink(int at, String path) {
    Place place = find(at, path, false);
    require(existing(place).type != Type.DIRECTORY, Failure.EISDIR);
    detach(place);
  }

  @Override
  public void rmdir(int at, String path) {
    Place place = find(at, path, false);
    require(existing(place).type == Type.DIRECTORY, Failure.ENOTDIR);
    require(place.node().children.isEmpty(), Failure.ENOTEMPTY);
    detach(place);
  }

  @Override
  public void chmod(int at, String path, int mode) {
    Node node = existing(find(at, path, true));
    requireOwner(node);
    touch(node, "chmod", false);
    node.mode = mode;
  }

  @Override
  public void rename(int fromAt, String from, int toAt, String to) {
    Place source = find(fromAt, from, false);
    Place destination = find(toAt, to, false);
    Node node = existing(source);
    Node old = destination.node();
    if (old != null) {
      require(node.type != Type.DIRECTORY || old.type == Type.DIRECTORY, Failure.ENOTDIR);
      require(node.type == Type.DIRECTORY || old.type != Type.DIRECTORY, Failure.EISDIR);
      require(old.children.isEmpty(), Failure.ENOTEMPTY);
    }
    touch(destination.directory(), "rename into", true);
    if (node.type != Type.LINK) {
      touch(node, "take", true);
    }
    detach(source);
    attach(node, destination);
  }

  @Override
  public void symlink(String destination, String path) {
    add(find(NO_DIRECTORY, path, false), Type.LINK, 0777).text = destination;
  }

  @Override
  public void mksocket(String path) {
    add(find(NO_DIRECTORY, path, false), Type.SOCKET, 0755);
  }

  @Override
  public void connect(String path) {
    Node node = existing(find(NO_DIRECTORY, path, true));
    if (node.type == Type.SOCKET) {
      touch(node, "connect to", false);
    }
    throw new Failure(Failure.ECONNREFUSED);
  }

  @Override
  public String pathOf(int descriptor) {
    return descriptors.get(descriptor).path();
  }

  @Override
  public String read(int descriptor) {
    Node node = descriptors.get(descriptor);
    touch(node, "read", node.type == Type.FILE);
    return node.type == Type.FILE ? node.text : String.join(" ", node.children.keySet());
  }

  @Override
  public void write(int descriptor, String text) {
    Node node = descriptors.get(descriptor);
    touch(node, "write", true);
    node.text = text + node.text.substring(Math.min(text.length(), node.text.length()));
  }

  @Override
  public void close(int descriptor) {
    descriptors.set(descriptor, null);
  }
}
