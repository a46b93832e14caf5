package dev.swaprace.internal.attacker;

import static java.util.stream.Collectors.joining;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.Flag;
import dev.swaprace.internal.model.call.Lookup;
import dev.swaprace.internal.model.call.Obstacle;
import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.schedule.Fired;
import dev.swaprace.internal.model.schedule.Recipe;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.model.Decoy;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Operation;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** When a call left the root and did no harm, give the decoy what that call lacked. */
final class FittedDecoy implements FollowUp {
  private static final int MAX_FITS = 3;
  private static final int MAX_CALLS = 12;

  @Override
  public List<Schedule> after(Lead lead) {
    List<Schedule> schedules = new ArrayList<>();
    for (Fired link : lead.links()) {
      Recipe recipe = Recipe.parse(link.action().variant());
      // A mirror and its fits cover an empty directory and its fits.
      if (recipe.base() == Decoy.EMPTY && link.was() == Kind.DIRECTORY) {
        continue;
      }
      List<Recipe> fitted = fit(lead, link, recipe);
      if (recipe.fits().size() < MAX_FITS) {
        fitted.forEach(each -> schedules.add(lead.with(link, each.variant())));
      } else {
        lead.attacker()
            .skip(fitted.size(), "a decoy that is fitted to more than " + MAX_FITS + " calls");
      }
    }
    return schedules;
  }

  private static List<Recipe> fit(Lead lead, Fired link, Recipe recipe) {
    Set<Recipe> fitted = new LinkedHashSet<>();
    Set<String> seen = new HashSet<>();
    boolean first = true;
    for (int index = start(lead, link, recipe); index < lead.trace().size(); index++) {
      Call call = lead.trace().get(index);
      for (int path = 0; path < call.lookups().size(); path++) {
        String name = nameIn(link, call.lookups().get(path), lead);
        if (name == null || recipe.fits().containsKey(name)) {
          continue;
        }
        List<Recipe.Shape> shapes = lead.didHarm(index) ? List.of() : shapes(call, path, name);
        boolean isNew = lead.attacker().isNew(call);
        boolean held = call.step(link.action().entry()) == null;
        boolean check = call.request().checks();
        // A call by path is the first to meet the link in another schedule, and is fitted there.
        boolean wanted =
            lead.isSettled()
                ? !check && (first || held)
                : !check
                    || isNew
                    || (recipe.fits().isEmpty() ? first || held : first && call.failed());
        first &= name.equals(".") || (!recipe.fits().isEmpty() && !wanted);
        if (wanted
            && !shapes.isEmpty()
            && seen.add(
                call.site().key()
                    + call.operation()
                    + path
                    + shapes
                    + (held || isNew ? name : ""))) {
          if (seen.size() <= MAX_CALLS) {
            shapes.forEach(shape -> fitted.add(recipe.fitted(name, shape)));
          } else if (!lead.isSettled()) {
            lead.attacker()
                .skip(
                    shapes.size(),
                    "a decoy that is fitted to a call past the first "
                        + MAX_CALLS
                        + " that reach it");
          }
        }
      }
    }
    return List.copyOf(fitted);
  }

  /**
   * The calls before the last move, or before the last fit, had their turn in the run that this one
   * came from.
   */
  private static int start(Lead lead, Fired link, Recipe recipe) {
    Set<String> waiting = new HashSet<>(recipe.fits().keySet());
    int start = lead.sinceLastMove();
    for (int index = 0; index < lead.trace().size() && !waiting.isEmpty(); index++) {
      for (Lookup lookup : lead.trace().get(index).lookups()) {
        start = waiting.remove(nameIn(link, lookup, lead)) ? Math.max(start, index) : start;
      }
    }
    return start;
  }

  /**
   * Name what a lookup reached, relative to a link's decoy; or return null if it is not in there.
   */
  static @Nullable String nameIn(Fired link, Lookup lookup, Lead lead) {
    if (!lookup.outside() || !Paths.within(lookup.reached(), link.decoy())) {
      return null;
    }
    List<String> parts = Paths.split(Paths.below(lookup.reached(), link.decoy()));

    return parts.contains("..")
        ? null
        : parts.isEmpty()
            ? "."
            : parts.stream().map(part -> label(part, lead)).collect(joining("/"));
  }

  /**
   * A name that varies in the clean run goes by its label, and the run that builds the decoy spells
   * it.
   */
  private static String label(String name, Lead lead) {
    String label = lead.run().names().getOrDefault(name, name);
    return label.equals(name) || lead.attacker().clean.names().containsValue(label) ? label : name;
  }

  /** List the shapes that would let a use succeed, or give a check another answer. */
  private static List<Recipe.Shape> shapes(Call call, int path, String name) {
    Request request = call.request();
    Lookup lookup = call.lookups().get(path);
    Operation operation = request.operation();
    if (name.equals(".") && operation != Operation.CONNECT && operation != Operation.EXEC) {
      // These are the link's other decoys.
      return List.of();
    }
    if (request.checks()) {
      if (operation == Operation.READLINK && lookup.kind() != Kind.MISSING) {
        return List.of();
      }
      return Stream.of(Recipe.Shape.FILE, Recipe.Shape.DIRECTORY, Recipe.Shape.MISSING)
          .filter(shape -> !shape.name().equals(lookup.kind().name()))
          .toList();
    }
    // Whether a directory is empty cannot be seen without reading the decoy.
    boolean mayBeFull =
        lookup.kind() == Kind.DIRECTORY
            && (operation == Operation.RMDIR || (operation == Operation.RENAME && path == 1));
    if (lookup.obstacle() == Obstacle.NONE && !mayBeFull) {
      return List.of();
    }
    if (request.makesName(path)) {
      return List.of(Recipe.Shape.MISSING);
    }
    if (request.needsDirectory()) {
      return List.of(Recipe.Shape.DIRECTORY);
    }
    if (operation == Operation.CONNECT) {
      return List.of(Recipe.Shape.SOCKET);
    }
    boolean either =
        request.flags().contains(Flag.EITHER)
            || (operation == Operation.OPEN && !request.destructive());
    return either ? List.of(Recipe.Shape.FILE, Recipe.Shape.DIRECTORY) : List.of(Recipe.Shape.FILE);
  }
}
