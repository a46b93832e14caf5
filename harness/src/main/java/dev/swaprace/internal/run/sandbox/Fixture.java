package dev.swaprace.internal.run.sandbox;

import dev.swaprace.internal.model.call.Resolver;
import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.linux.Stat;
import dev.swaprace.internal.system.text.Bytes;
import dev.swaprace.internal.system.text.Glob;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.internal.system.text.UsageException;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Role;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Read a directory of the user's, and refuse what would make a sandbox unsafe or slow. */
public final class Fixture {
  public static final int MAX_ENTRIES = 20_000;
  public static final long MAX_BYTES = 64L << 20;

  private Fixture() {}

  /** Read the directory that an option names, or give an empty tree. */
  public static Tree read(Options options, Option option) {
    String given = options.path(option);
    if (given == null) {
      return new Tree();
    }
    String what = "The " + option.key() + " " + given;
    if (!Fs.stat(given).isDirectory()) {
      throw new UsageException(
          what
              + (Fs.stat(given).exists() ? " is not a directory" : " does not exist")
              + ". Name a directory that holds the files to start from.");
    }
    String top = Resolver.realPath(given);
    List<Glob> globs = options.excluded();
    Predicate<String> excluded = name -> globs.stream().anyMatch(glob -> glob.matches(name));
    Map<String, Stat> survey = Trees.survey(top, MAX_ENTRIES, excluded);
    if (survey.size() > MAX_ENTRIES
        || survey.values().stream()
                .filter(stat -> stat.kind() == Kind.FILE)
                .mapToLong(Stat::size)
                .sum()
            > MAX_BYTES) {
      throw new UsageException(
          what
              + " holds more than "
              + MAX_ENTRIES
              + " entries or "
              + (MAX_BYTES >> 20)
              + " MiB. It is copied for every run: cut it down to what the target needs, as with"
              + " --exclude GLOB.");
    }
    new Offenders(top, survey, excluded).refuse(what);
    Tree tree = Tree.of(top, survey);
    tree.items()
        .replaceAll(
            (name, item) -> {
              String destination = item.kind() == Kind.LINK ? Bytes.decode(item.content()) : "";
              return destination.startsWith("/")
                  ? Tree.Item.link("{root}" + destination.substring(top.length()))
                  : item;
            });
    return tree;
  }

  /**
   * Say whether a link, if it stood at this path, would leave a directory at any point of its way.
   */
  public static boolean leadsOut(Resolver resolver, String top, String path, String destination) {
    if (destination.startsWith("/") && !Paths.within(destination, top)) {
      return true;
    }
    Resolver.Walk walk = follow(resolver, path, destination);
    // Past a missing name the kernel stops, but the target may create that name.
    return !Paths.within(walk.reached(), top)
        || climbsOut(Paths.below(walk.reached(), top))
        || walk.hops().stream()
            .anyMatch(hop -> hop.role() == Role.CLIMBED && hop.path().equals(top));
  }

  static Resolver.Walk follow(Resolver resolver, String path, String destination) {
    return resolver.walk(
        destination.startsWith("/") ? destination : Paths.parent(path) + "/" + destination, true);
  }

  static boolean climbsOut(String relative) {
    int depth = 0;
    for (String name : Paths.split(relative)) {
      depth += name.equals("..") ? -1 : 1;
      if (depth < 0) {
        return true;
      }
    }
    return false;
  }
}
