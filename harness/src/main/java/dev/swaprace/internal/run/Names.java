package dev.swaprace.internal.run;

import static java.util.stream.Collectors.joining;

import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.schedule.Recipe;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.system.text.Paths;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** Give the random names of one run labels that are the same in every run. */
public final class Names {
  private static final Set<String> ATTACKERS = Set.of(Recipe.HOP, Recipe.WAY, Recipe.EXTRA);
  private static final String LABEL = "<random";
  private static final Pattern GIVEN = Pattern.compile("<(name|stem)\\d+>");
  private static final Pattern NUMBERED = Pattern.compile(LABEL + "\\d+>");

  /** A shorter one could lie in another name by chance. */
  private static final int LEAST_STEM = 8;

  private static final int MOST_BY_CHANCE = 4;

  private static final Pattern STAMP = Pattern.compile("\\d{2,}");

  /**
   * Hold the names that are not random.
   *
   * @param all whether every name counts as known, as in the first run
   * @param stamped names that hold a time or a process id, by their shape: such a name can stay the
   *     same over the clean runs and change later
   */
  public record Known(boolean all, Set<String> names, Map<String, String> stamped) {
    public static final Known EVERYTHING = new Known(true, Set.of(), Map.of());

    public Known with(Set<String> more) {
      Set<String> union = new HashSet<>(names);
      union.addAll(more);
      return new Known(all, union, stamped);
    }

    /** Take the names, and those among them that the target made up. */
    public static Known of(Set<String> names, Collection<String> madeUp) {
      Map<String, String> stamped = new HashMap<>();
      Set<String> ambiguous = new HashSet<>();
      for (String name : madeUp) {
        if (!shape(name).equals(name) && stamped.put(shape(name), name) != null) {
          ambiguous.add(shape(name));
        }
      }
      stamped.keySet().removeAll(ambiguous);
      return new Known(false, names, stamped);
    }
  }

  private final Known known;
  private final Set<String> scheduled = new HashSet<>();
  private final Map<String, String> labels = new HashMap<>();
  private final Map<EntryName, Integer> counts = new HashMap<>();
  private final Map<EntryName, String> spellings = new HashMap<>();
  private final Map<String, String> withoutStamps = new HashMap<>();
  private final Set<String> templates = new HashSet<>();
  private final Map<String, String> given = new HashMap<>();
  private final Map<String, String> givenByLabel = new HashMap<>();

  /** Maps the random text in each given name to its label, for the names that are built from it. */
  private final Map<String, String> stems = new LinkedHashMap<>();

  /** A name that the schedule spells out is known too, which makes a schedule whole in itself. */
  Names(Known known, Schedule schedule) {
    this.known = known;
    for (Schedule.Action action : schedule.actions()) {
      scheduled.addAll(Paths.split(action.entry().text()));
      if (action.before() != null) {
        scheduled.addAll(Paths.split(action.before().name().text()));
      }
    }
    for (Schedule.Addition addition : schedule.additions()) {
      scheduled.addAll(Paths.split(addition.name()));
    }
  }

  /**
   * Label the random names that a test has made or chosen. They need no guessing, and a move can be
   * planted on them.
   */
  void given(Collection<String> made) {
    for (String name : made) {
      if (known.all()) {
        labels.put(name, name);
      } else if (given.containsKey(name)) {
        // A short name can come up in two directories by chance, which must shift no later label.
        if (hasFewValues(name)) {
          givenByLabel.put(nextLabel(), name);
        }
      } else if (!known.names().contains(name) || Stamps.holdsTime(name)) {
        String label = nextLabel();
        given.put(name, label);
        givenByLabel.put(label, name);
        labels.put(name, label);
        stem(name)
            .ifPresent(
                stem -> stems.put(stem, stem.equals(name) ? label : label.replace("name", "stem")));
      }
    }
  }

  private String nextLabel() {
    return "<name" + (givenByLabel.size() + 1) + ">";
  }

  /** Say whether a name is met for the first time, and is no part of any other run. */
  boolean isNew(String name) {
    return !known.all()
        && !labels.containsKey(name)
        && !isPlain(name)
        && withStemsLabelled(name).equals(name);
  }

  private boolean isPlain(String part) {
    return part.equals(EntryName.ANCESTOR.text())
        || known.names().contains(part)
        || scheduled.contains(part)
        || ATTACKERS.contains(part);
  }

  /** Say whether an entry holds a label that no name has been given yet. */
  boolean awaits(EntryName entry) {
    return GIVEN.matcher(asMade(entry).text()).find();
  }

  /** Give the part of a name by which the names that are built from it can be known. */
  public static Optional<String> stem(String name) {
    return Optional.of(name.replaceFirst("\\.\\p{Alpha}{1,4}$", ""))
        .filter(stem -> stem.length() >= LEAST_STEM);
  }

  /** Put those labels into a name. */
  EntryName asGiven(EntryName name) {
    return replaced(name, part -> given.getOrDefault(part, withStemsLabelled(part)));
  }

  /** Take them out of it again. */
  EntryName asMade(EntryName name) {
    return replaced(name, this::asMade);
  }

  private String asMade(String part) {
    String made = givenByLabel.getOrDefault(part, part);
    for (Map.Entry<String, String> stem : stems.entrySet()) {
      made = made.replace(stem.getValue(), stem.getKey());
    }
    return made;
  }

  /** Whoever can see {@code NAME} can guess {@code NAME.lock}. */
  private String withStemsLabelled(String part) {
    if (stems.isEmpty() || known.names().contains(part)) {
      return part;
    }
    String labelled = part;
    for (Map.Entry<String, String> stem : stems.entrySet()) {
      labelled = labelled.replace(stem.getKey(), stem.getValue());
    }
    return labelled;
  }

  private EntryName replaced(EntryName name, UnaryOperator<String> change) {
    return given.isEmpty()
        ? name
        : new EntryName(
            Arrays.stream(name.text().split("/", -1)).map(change).collect(joining("/")));
  }

  private static String shape(String name) {
    return STAMP.matcher(name).replaceAll("\0");
  }

  public static boolean isRandom(String name) {
    return name.contains(LABEL);
  }

  /**
   * Give a test for the names that could come up in two runs by chance: those that are as short as
   * one of a run's random names, such as the first two digits of a UUID.
   */
  public static Predicate<String> mayRecur(Map<String, String> labels) {
    Set<Integer> lengths = new HashSet<>();
    labels.forEach(
        (name, label) -> {
          if ((isRandom(label) || GIVEN.matcher(label).matches()) && hasFewValues(name)) {
            lengths.add(name.length());
          }
        });
    return name -> lengths.contains(name.length());
  }

  /** Say whether a random name is so short that an attacker can take each of its values. */
  public static boolean hasFewValues(String spelled) {
    return spelled.length() <= MOST_BY_CHANCE;
  }

  /** Say whether a label stands for a name that is not known before the target starts. */
  public static boolean varies(EntryName name) {
    return isRandom(name.text()) || Stamps.isTemplate(name.text());
  }

  /** Rewrite a name with a label for each random component, given the thread that uses it. */
  EntryName stable(EntryName name, int caller) {
    if (name.isTop() || name.equals(EntryName.ELSEWHERE)) {
      return name;
    }
    EntryName result = name.top();
    for (String spelled : name.path().split("/")) {
      String part = given.containsKey(spelled) ? spelled : withStemsLabelled(spelled);
      String label = labels.get(part);
      if (label == null) {
        boolean plain = isPlain(part);
        String template = plain ? part : Stamps.template(part, caller);
        if (!template.equals(part)) {
          templates.add(template);
        }
        label =
            plain || known.all()
                ? part
                : known.names().contains(template) ? template : known.stamped().get(shape(part));
        if (label == null || (!label.equals(part) && labels.containsValue(label))) {
          label = LABEL + counts.merge(result, 1, Integer::sum) + ">";
        }
        labels.put(part, label);
        withoutStamps.put(part, template);
      }
      result = result.resolve(label);
      if (!label.equals(spelled)) {
        labels.putIfAbsent(spelled, label);
        spellings.put(result, spelled);
      }
    }
    return result;
  }

  /**
   * Turn the labels in a name below an entry back into what they stand for, as far as that is known
   * by now.
   */
  String spell(EntryName entry, String relative) {
    String spelled = ".";
    EntryName at = entry;
    for (String part : Paths.split(relative)) {
      at = at.isAncestor() && part.equals("root") ? EntryName.ROOT : at.resolve(part);
      spelled = Paths.join(spelled, spellings.getOrDefault(at, asMade(part)));
    }
    return spelled;
  }

  /** Give a name without the parts that are known to be the process id or the clock. */
  String withoutStamps(String name) {
    return withoutStamps.getOrDefault(name, name);
  }

  /** Put the labels given so far into a path that is shown. */
  String relabel(String shown) {
    return Arrays.stream(shown.split("/", -1))
        .map(part -> labels.getOrDefault(part, part))
        .collect(joining("/"));
  }

  /** Name an entry as on any other day, and whichever random names came before it. */
  EntryName lasting(EntryName name) {
    return new EntryName(
        Stamps.withoutDates(NUMBERED.matcher(relabel(name.text())).replaceAll(LABEL + ">")));
  }

  /** Map every component seen in this run, and the template of each stamped one, to its label. */
  Map<String, String> seen() {
    Map<String, String> seen = new HashMap<>(labels);
    templates.forEach(template -> seen.put(template, template));
    return seen;
  }
}
