package dev.swaprace.internal.system.json;

import com.google.gson.Gson;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import com.google.gson.TypeAdapter;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonWriter;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Leave out and fill in a record's {@link Implied} keys, and demand all that are not nullable. */
final class RecordKeys extends TypeAdapter<Object> {
  private final TypeAdapter<JsonElement> trees;
  private final TypeAdapter<Object> standard;
  private final RecordComponent[] parts;
  private final JsonObject implied = new JsonObject();
  private final List<String> unwritten = new ArrayList<>();

  // Reflection parses a type's annotations afresh each time, and writing needs none of them.
  private final Map<RecordComponent, Boolean> nullable = new ConcurrentHashMap<>();

  RecordKeys(Gson gson, Class<?> type, TypeAdapter<Object> standard) {
    this.trees = gson.getAdapter(JsonElement.class);
    this.standard = standard;
    this.parts = type.getRecordComponents();
    for (RecordComponent part : parts) {
      Implied mark = part.getAnnotation(Implied.class);
      if (mark != null) {
        implied.add(part.getName(), empty(part.getType()));
        if (!mark.written()) {
          unwritten.add(part.getName());
        }
      }
    }
  }

  private static JsonElement empty(Class<?> type) {
    return type == int.class
        ? new JsonPrimitive(0)
        : type == boolean.class
            ? new JsonPrimitive(false)
            : type == String.class ? new JsonPrimitive("") : new JsonArray();
  }

  @Override
  public void write(JsonWriter out, @Nullable Object value) throws IOException {
    if (value == null || unwritten.isEmpty()) {
      standard.write(out, value);
      return;
    }
    JsonObject fields = standard.toJsonTree(value).getAsJsonObject();
    unwritten.forEach(key -> fields.asMap().remove(key, implied.get(key)));
    trees.write(out, fields);
  }

  @Override
  public Object read(JsonReader in) throws IOException {
    JsonObject given = trees.read(in).getAsJsonObject();
    JsonObject fields = new JsonObject();
    for (RecordComponent part : parts) {
      JsonElement value = given.get(part.getName());
      value = value == null || value.isJsonNull() ? implied.get(part.getName()) : value;
      // A required key that is absent goes in as a null, which its own adapter refuses.
      if (value != null || !nullable.computeIfAbsent(part, RecordKeys::isNullable)) {
        fields.add(part.getName(), value);
      }
    }
    try {
      return standard.fromJsonTree(fields);
    } catch (IllegalArgumentException e) {
      // Its path starts at this record.
      throw new IllegalArgumentException(
          in.getPreviousPath() + String.valueOf(e.getMessage()).substring("$".length()), e);
    }
  }

  private static boolean isNullable(RecordComponent part) {
    return part.getAnnotatedType().isAnnotationPresent(Nullable.class);
  }
}
