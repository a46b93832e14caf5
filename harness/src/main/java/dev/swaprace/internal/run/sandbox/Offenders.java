package dev.swaprace.internal.run.sandbox;

import dev.swaprace.internal.model.call.Resolver;
import dev.swaprace.internal.system.linux.Errno;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.linux.Stat;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.internal.system.text.UsageException;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Role;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Find every entry of a fixture that cannot be copied into a sandbox, and refuse them all at once.
 */
final class Offenders {
  private static final int MAX_NAMED = 100;

  private final String top;
  private final Map<String, Stat> survey;
  private final Predicate<String> excluded;
  private final Resolver resolver;
  private final Map<String, String> faults = new LinkedHashMap<>();

  /** Links that lead out only by way of an offender. They are named last, and not blamed. */
  private final List<String> dependent = new ArrayList<>();

  Offenders(String top, Map<String, Stat> survey, Predicate<String> excluded) {
    this.top = top;
    this.survey = survey;
    this.excluded = excluded;
    resolver = new Resolver(top);
    survey.forEach(this::inspect);
  }

  private void inspect(String name, Stat stat) {
    String path = Paths.join(top, name);
    if (stat.kind() == Kind.LINK) {
      inspectLink(name, path, Objects.requireNonNullElse(Fs.readLink(path), "."));
    } else if (stat.kind() == Kind.FIFO || stat.kind() == Kind.OTHER) {
      faults.put(name, name + ", which is no file, directory or link");
    } else {
      int descriptor = Fs.open(Fs.CWD, path, Fs.NOFOLLOW | Fs.NONBLOCK, 0);
      Fs.close(descriptor);
      if (Errno.EACCES.is(descriptor)) {
        faults.put(name, name + ", which you cannot read");
      }
      for (String child : stat.isDirectory() ? Fs.names(path) : List.<String>of()) {
        String inner = Paths.join(name, child);
        if (!survey.containsKey(inner) && !excluded.test(inner)) {
          faults.put(
              inner,
              Fs.isTooLong(Paths.join(top, inner))
                  ? Text.shortened(inner, 60) + ", whose path is too long for Linux"
                  : inner + ", which you cannot read");
        }
      }
    }
  }

  private void inspectLink(String name, String path, String destination) {
    if (!Fixture.leadsOut(resolver, top, path, destination)) {
      return;
    }
    String link = "the link " + name + " -> " + destination;
    String next = nextOnTheWay(path, destination);
    if (next == null) {
      faults.put(name, link + ", which leads out of it");
    } else if (survey.containsKey(next)) {
      dependent.add(link + ", which leads out through " + next);
    }
  }

  /**
   * For a link whose own text stays inside, name the first entry on its way that is excluded, or
   * that is itself a link which leads out.
   */
  private @Nullable String nextOnTheWay(String path, String destination) {
    String whole =
        destination.startsWith("/") ? destination : Paths.parent(path) + "/" + destination;
    if (!Paths.within(whole, top) || Fixture.climbsOut(Paths.below(whole, top))) {
      return null;
    }
    for (Resolver.Hop hop : Fixture.follow(resolver, path, destination).hops()) {
      String name = Paths.below(hop.path(), top);
      if (hop.role() == Role.CLIMBED && hop.path().equals(top)) {
        break;
      }
      String onward = hop.stat().kind() == Kind.LINK ? Fs.readLink(hop.path()) : null;
      if (excluded.test(name)
          || (onward != null && Fixture.leadsOut(resolver, top, hop.path(), onward))) {
        return name;
      }
    }
    return null;
  }

  void refuse(String what) {
    // With no fault left, the way of each dependent link ends at an entry that is excluded.
    if (faults.isEmpty()) {
      return;
    }
    List<String> all = Stream.concat(faults.values().stream(), dependent.stream()).toList();
    String first = faults.keySet().iterator().next();
    String glob = first.contains("/") ? first.substring(0, first.indexOf('/')) + "/**" : first;
    throw new UsageException(
        what
            + " holds "
            + String.join("; ", all.subList(0, Math.min(MAX_NAMED, all.size())))
            + (all.size() > MAX_NAMED ? "; and " + (all.size() - MAX_NAMED) + " more" : "")
            + ". Remove each, or leave it out of the copy, as with --exclude "
            + Text.shell(glob)
            + ".");
  }
}
