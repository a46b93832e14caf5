package dev.swaprace.internal.system.json;

import dev.swaprace.internal.system.text.Words;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Build records from parsed JSON. Unknown keys are ignored, and missing ones are refused. */
public final class RecordBinder {
  /** The components that are {@code @Nullable}; the annotation is not there at run time. */
  private static final Set<String> OPTIONAL =
      Set.of(
          "Finding.rule",
          "Finding.accepted",
          "Coverage.sample",
          "Coverage.suite",
          "Coverage.clean",
          "Cell.findings",
          "Report.invocations",
          "Invocation.checkout",
          "Example.source",
          "Example.test",
          "Event.site",
          "Action.before",
          "Addition.mode",
          "Origin.check",
          "Site.command",
          "Command.language",
          "Frame.position",
          "Frame.path",
          "Frame.language",
          "Frame.owner",
          "Finding.identity",
          "Finding.judgement",
          "Judgement.guard",
          "Identity.former",
          "Identity.spot",
          "FlaggedSite.damage");

  /** The values that a file leaves out. */
  static final Map<String, Object> IMPLIED =
      Map.of(
          "Coverage.represented",
          0,
          "Cell.represented",
          0,
          "ScenarioReport.topics",
          List.of(),
          "Note.count",
          0,
          "Reached.line",
          "",
          "Reached.onlyLooks",
          false,
          "Reached.key",
          "",
          "Reached.functions",
          List.of(),
          "Reached.accepted",
          "");

  /** The lists that are empty where a file lacks them. */
  private static final Set<String> LISTS = Set.of("Suite.episodes");

  private RecordBinder() {}

  /**
   * Bind a document.
   *
   * @throws IllegalArgumentException naming the first key that is missing or of the wrong type
   */
  public static <T extends Record> T bind(Class<T> type, @Nullable Object json) {
    return type.cast(new RecordBinder().value(type, json, "$"));
  }

  private Object value(Type type, @Nullable Object json, String where) {
    if (type instanceof ParameterizedType generic) {
      Type[] arguments = generic.getActualTypeArguments();
      return arguments.length == 1
          ? list(arguments[0], json, where)
          : map(arguments[1], json, where);
    }
    Class<?> plain = (Class<?>) type;
    if (plain == String.class) {
      return expect(String.class, "a string", json, where);
    }
    if (Textual.class.isAssignableFrom(plain)) {
      return record(plain, Map.of("text", expect(String.class, "a string", json, where)), where);
    }
    if (plain == int.class || plain == Integer.class) {
      return expect(Integer.class, "a whole number", json, where);
    }
    if (plain == boolean.class) {
      return expect(Boolean.class, "true or false", json, where);
    }
    if (!plain.isEnum()) {
      return record(plain, expect(Map.class, "an object", json, where), where);
    }
    String word = expect(String.class, "a string", json, where);
    for (Object constant : plain.getEnumConstants()) {
      if (Words.of((Enum<?>) constant).equals(word) || ((Enum<?>) constant).name().equals(word)) {
        return constant;
      }
    }
    throw new IllegalArgumentException(where + " has the unknown value \"" + word + "\"");
  }

  private List<Object> list(Type element, @Nullable Object json, String where) {
    List<Object> items = new ArrayList<>();
    for (Object item : expect(List.class, "an array", json, where)) {
      items.add(value(element, item, where + "[" + items.size() + "]"));
    }
    return List.copyOf(items);
  }

  private Map<Object, Object> map(Type element, @Nullable Object json, String where) {
    Map<?, ?> fields = expect(Map.class, "an object", json, where);
    Map<Object, Object> bound = new LinkedHashMap<>();
    fields.forEach((key, field) -> bound.put(key, value(element, field, where + "." + key)));
    return bound;
  }

  private Object record(Class<?> type, Map<?, ?> fields, String where) {
    RecordComponent[] parts = Json.COMPONENTS.get(type);
    Class<?>[] types = new Class<?>[parts.length];
    Object[] values = new Object[parts.length];
    for (int i = 0; i < parts.length; i++) {
      String key = parts[i].getName();
      types[i] = parts[i].getType();
      if (!fields.containsKey(key) && IMPLIED.containsKey(type.getSimpleName() + "." + key)) {
        values[i] = IMPLIED.get(type.getSimpleName() + "." + key);
      } else if (!fields.containsKey(key) && LISTS.contains(type.getSimpleName() + "." + key)) {
        values[i] = List.of();
      } else if (fields.containsKey(key) || !OPTIONAL.contains(type.getSimpleName() + "." + key)) {
        values[i] = value(parts[i].getGenericType(), fields.get(key), where + "." + key);
      }
    }
    try {
      return type.getConstructor(types).newInstance(values);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  private static <T> T expect(Class<T> type, String what, @Nullable Object json, String where) {
    if (json == null || !type.isInstance(json)) {
      throw new IllegalArgumentException(
          where + (json == null ? " is missing" : " is not " + what));
    }
    return type.cast(json);
  }
}
