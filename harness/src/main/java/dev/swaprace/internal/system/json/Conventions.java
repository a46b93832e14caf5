package dev.swaprace.internal.system.json;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonObject;
import com.google.gson.ToNumberPolicy;
import com.google.gson.TypeAdapter;
import com.google.gson.TypeAdapterFactory;
import com.google.gson.reflect.TypeToken;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import com.google.gson.stream.JsonWriter;
import dev.swaprace.internal.system.text.Words;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Wrap Gson's adapters in what Swaprace's files do differently. Gson alone would take a missing key
 * for null or 0, and a value of the wrong type for the nearest of the right one.
 */
final class Conventions implements TypeAdapterFactory {
  private final Function<Enum<?>, String> spelling;

  Conventions(Function<Enum<?>, String> spelling) {
    this.spelling = spelling;
  }

  GsonBuilder builder() {
    return new GsonBuilder()
        .setPrettyPrinting()
        .disableHtmlEscaping()
        .setObjectToNumberStrategy(ToNumberPolicy.LAZILY_PARSED_NUMBER)
        .registerTypeAdapterFactory(this);
  }

  @Override
  @SuppressWarnings("unchecked") // Each adapter meets only values of the type that it was made for.
  public <T> TypeAdapter<T> create(Gson gson, TypeToken<T> token) {
    Class<?> type = token.getRawType();
    TypeAdapter<Object> standard = (TypeAdapter<Object>) gson.getDelegateAdapter(this, token);
    return (TypeAdapter<T>)
        new Checked(type, type.isRecord() ? new RecordKeys(gson, type, standard) : standard);
  }

  private record Shape(JsonToken token, String words) {
    static Shape of(Class<?> type) {
      if (type == String.class || type.isEnum() || Textual.class.isAssignableFrom(type)) {
        return new Shape(JsonToken.STRING, "a string");
      } else if (type == int.class || type == Integer.class) {
        return new Shape(JsonToken.NUMBER, "a whole number");
      } else if (type == boolean.class) {
        return new Shape(JsonToken.BOOLEAN, "true or false");
      }
      return type == List.class || type.isArray()
          ? new Shape(JsonToken.BEGIN_ARRAY, "an array")
          : new Shape(JsonToken.BEGIN_OBJECT, "an object");
    }
  }

  private final class Checked extends TypeAdapter<Object> {
    private final Class<?> type;
    private final Shape shape;
    private final TypeAdapter<Object> standard;

    Checked(Class<?> type, TypeAdapter<Object> standard) {
      this.type = type;
      this.shape = Shape.of(type);
      this.standard = standard;
    }

    @Override
    public void write(JsonWriter out, @Nullable Object value) throws IOException {
      if (value instanceof Enum<?> constant) {
        out.value(spelling.apply(constant));
      } else if (value instanceof Textual textual) {
        out.value(textual.text());
      } else if (value instanceof Map<?, ?> map && !(map instanceof LinkedHashMap<?, ?>)) {
        // Map.of iterates in another order in every JVM.
        standard.write(out, new TreeMap<Object, Object>(map));
      } else {
        standard.write(out, value);
      }
    }

    @Override
    public Object read(JsonReader in) throws IOException {
      if (in.peek() != shape.token()) {
        throw new IllegalArgumentException(
            in.getPath()
                + (in.peek() == JsonToken.NULL ? " is missing" : " is not " + shape.words()));
      } else if (shape.token() == JsonToken.NUMBER) {
        return number(in);
      } else if (type.isEnum()) {
        return constant(in);
      } else if (Textual.class.isAssignableFrom(type)) {
        JsonObject fields = new JsonObject();
        fields.addProperty("text", in.nextString());
        return standard.fromJsonTree(fields);
      }
      Object value = standard.read(in);
      return value instanceof List<?> items
          ? List.copyOf(items)
          : value instanceof Map<?, ?> map ? new LinkedHashMap<>(map) : value;
    }

    private Integer number(JsonReader in) throws IOException {
      try {
        return Integer.valueOf(in.nextString());
      } catch (NumberFormatException e) {
        throw new IllegalArgumentException(in.getPreviousPath() + " is not " + shape.words(), e);
      }
    }

    private Object constant(JsonReader in) throws IOException {
      String word = in.nextString();
      for (Object each : type.getEnumConstants()) {
        if (Words.of((Enum<?>) each).equals(word) || ((Enum<?>) each).name().equals(word)) {
          return each;
        }
      }
      throw new IllegalArgumentException(
          in.getPreviousPath() + " has the unknown value \"" + word + "\"");
    }
  }
}
