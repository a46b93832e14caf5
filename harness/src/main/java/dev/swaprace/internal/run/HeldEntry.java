package dev.swaprace.internal.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.schedule.Recipe;
import dev.swaprace.internal.run.sandbox.Tree;
import dev.swaprace.internal.run.watch.Decoys;
import dev.swaprace.internal.system.linux.Errno;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.linux.Pinned;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.model.Decoy;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Role;
import java.nio.file.Path;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.LongSupplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Give one move the entry that it acts on. */
final class HeldEntry implements FullEntry {
  private static final byte[] SQUATTERS = "squatted\n".getBytes(UTF_8);

  private final EntryChanger changer;
  private final Decoys decoys;
  private final Names names;
  private final Learned learned;
  private final EntryName name;
  private final String path;
  private final Role role;
  private String decoy = "";
  private int errno;

  HeldEntry(
      EntryChanger changer,
      Decoys decoys,
      Names names,
      Learned learned,
      EntryName name,
      String path,
      Role role) {
    this.learned = learned;
    this.changer = changer;
    this.decoys = decoys;
    this.names = names;
    this.name = name;
    this.path = path;
    this.role = role;
  }

  /** Give the path of the decoy that the move linked to, or nothing. */
  String decoy() {
    return decoy;
  }

  /** Give the errno that the move chose for the waiting call, or 0. */
  int errno() {
    return errno;
  }

  @Override
  public Path path() {
    return Path.of(path);
  }

  @Override
  public Kind kind() {
    return Fs.lstat(path).kind();
  }

  @Override
  public Role role() {
    return role;
  }

  @Override
  public boolean linkTo(Decoy base) {
    return linkTo(Recipe.of(base));
  }

  @Override
  public boolean linkTo(Recipe recipe) {
    SortedMap<String, Recipe.Shape> fits = new TreeMap<>();
    recipe.fits().forEach((inner, shape) -> fits.put(names.spell(name, inner), shape));
    // The decoy comes first: a mirror must copy the entry before it is set aside.
    decoy = decoys.create(new Recipe(recipe.base(), recipe.form(), fits), path);

    String directory = Paths.parent(path);
    String destination =
        switch (name.isAncestor() ? Recipe.Form.PLAIN : recipe.form()) {
          case PLAIN -> decoy;
          case PREFIXED -> changer.asSeen(decoy);
          case RELATIVE -> relative(directory, decoy);
          case CLIMBING ->
              changer.asSeen(changer.directoryOf(name))
                  + "/"
                  + Paths.relative(changer.directoryOf(name), decoy);
          case CHAINED -> hopTo(decoy);
          case THROUGH -> "./" + hopTo(Paths.parent(decoy)) + "/" + Paths.leaf(decoy);
        };
    return changer.link(name, path, destination, recipe.form() != Recipe.Form.PLAIN);
  }

  /** Make a second link beside the entry, and give its name. */
  private String hopTo(String destination) {
    String directory = Paths.parent(path);
    changer.link(
        (name.isTop() ? EntryName.ANCESTOR : name.parent()).resolve(Recipe.HOP),
        Paths.join(directory, Recipe.HOP),
        relative(directory, destination),
        false);
    return Recipe.HOP;
  }

  /** The dot gets it past a check for a leading "..". */
  private static String relative(String directory, String destination) {
    return "./" + Paths.relative(directory, destination);
  }

  @Override
  public boolean linkAgain() {
    String like = decoys.likeInLatest(name);
    return changer.hadLink(name)
        ? changer.linkAgain(name, path)
        : like != null && changer.link(name, path, like, false);
  }

  @Override
  public boolean linkToItself() {
    return kind() != Kind.MISSING && changer.linkToItself(name, path);
  }

  @Override
  public boolean hardLink() {
    if (kind() == Kind.DIRECTORY) {
      return false;
    }
    String file = decoys.createForHardLink(path);
    changer.replace(name, path, () -> Pinned.link(file, path));
    decoys.linked(file);
    return true;
  }

  @Override
  public boolean replaceWith(Kind kind) {
    return switch (kind) {
      case MISSING -> kind() != Kind.MISSING && changer.replace(name, path, () -> 0);
      case FIFO -> changer.replace(name, path, () -> Pinned.mkfifo(path));
      case FILE -> place(Tree.Item.file(new byte[0]));
      case DIRECTORY -> place(Tree.Item.directory());
      default -> false;
    };
  }

  @Override
  public boolean squat(Kind kind) {
    return squat(kind, kind == Kind.DIRECTORY ? 0777 : 0666);
  }

  @Override
  public boolean squat(Kind kind, int mode) {
    return (kind() == Kind.MISSING || changer.isAttackersLink(path))
        && switch (kind) {
          case FIFO, OTHER -> squatSpecial(kind, mode);
          case DIRECTORY -> placeWatched(Decoys.Use.SQUATTED, Tree.Item.directory().withMode(mode));
          default -> placeWatched(Decoys.Use.SQUATTED, Tree.Item.file(SQUATTERS).withMode(mode));
        };
  }

  private boolean squatSpecial(Kind kind, int mode) {
    if (!changer.replace(
        name, path, () -> kind == Kind.FIFO ? Pinned.mkfifo(path) : Pinned.mksocket(path))) {
      return false;
    }
    Pinned.chmod(path, mode);
    if (kind == Kind.FIFO) {
      decoys.feed(path, SQUATTERS);
    }
    decoys.watch(Decoys.Use.SQUATTED, path, new Tree.Item(kind, mode, new byte[0], 0));
    return true;
  }

  @Override
  public boolean squatAsLeftover() {
    Tree.Item twin = learned.leftovers().get(name);
    return twin != null
        && twin.kind() == Kind.FILE
        && kind() == Kind.MISSING
        && placeWatched(Decoys.Use.SQUATTED, twin);
  }

  @Override
  public boolean linkInside() {
    Tree copy = decoys.mirror(path);
    Tree.Item top = copy.items().get(".");
    String way = Paths.join(Paths.parent(path), Recipe.WAY);
    String inner = Paths.join(way, Paths.leaf(path));
    LongSupplier makeWay =
        () -> {
          Tree.write(way, Tree.Item.directory());
          if (top != null) {
            Tree.write(inner, top);
            copy.writeInto(inner);
          }
          return 0;
        };
    return changer.replace(name.parent().resolve(Recipe.WAY), way, makeWay)
        && changer.link(name, path, Paths.join(Recipe.WAY, Paths.leaf(path)), false);
  }

  @Override
  public boolean fill() {
    return (kind() == Kind.DIRECTORY || (kind() == Kind.MISSING && place(Tree.Item.directory())))
        && changer.replace(
            name.resolve(Recipe.EXTRA),
            Paths.join(path, Recipe.EXTRA),
            () -> {
              Tree.write(Paths.join(path, Recipe.EXTRA), Tree.Item.file(SQUATTERS));
              return 0;
            });
  }

  @Override
  public boolean takeOver() {
    Tree copy = kind() == Kind.DIRECTORY ? decoys.mirror(path) : new Tree();
    Tree.Item top = copy.items().get(".");
    if (top == null || !place(top)) {
      return false;
    }
    copy.writeInto(path);
    copy.items().keySet().forEach(inner -> changer.claim(name, Paths.join(path, inner)));
    // Whoever can write to the parent could read an open directory anyway, or swap it afterwards.
    if ((top.mode() & 077) == 0) {
      decoys.watch(Decoys.Use.SQUATTED, path, top);
    }
    return true;
  }

  @Override
  public boolean tamper(UnaryOperator<byte[]> change) {
    Tree.Item real = kind() == Kind.FILE ? decoys.mirror(path).items().get(".") : null;
    return real != null
        && placeWatched(
            Decoys.Use.TAMPERED,
            new Tree.Item(Kind.FILE, real.mode(), change.apply(real.content()), real.modified()));
  }

  @Override
  public byte @Nullable [] supplied() {
    return decoys.supplied(name);
  }

  @Override
  public boolean moveOut() {
    return kind() == Kind.DIRECTORY && name.isInside() && changer.moveOut(name, path);
  }

  @Override
  public boolean restore() {
    return changer.restore(name, path);
  }

  @Override
  public boolean failCall(String word) {
    errno = Errno.named(word).number;
    return true;
  }

  private boolean placeWatched(Decoys.Use use, Tree.Item item) {
    boolean placed = place(item);
    if (placed) {
      decoys.watch(use, path, item);
    }
    return placed;
  }

  private boolean place(Tree.Item item) {
    return changer.replace(
        name,
        path,
        () -> {
          Tree.write(path, item);
          return 0;
        });
  }
}
