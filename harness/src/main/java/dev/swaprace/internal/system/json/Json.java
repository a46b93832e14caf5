package dev.swaprace.internal.system.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import dev.swaprace.internal.system.text.Words;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Write records, maps and lists as JSON, and read JSON as maps and lists. It uses only Jackson's
 * streaming API, because data binding takes longer to load than a whole small search takes to run,
 * and the agent would add that to the start of every JVM. {@link RecordBinder} does the binding.
 */
public final class Json {
  // Escaping all but ASCII is what lets a lone surrogate, which UTF-8 cannot hold, round-trip.
  private static final JsonFactory FACTORY =
      JsonFactory.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();

  static final ClassValue<RecordComponent[]> COMPONENTS =
      new ClassValue<>() {
        @Override
        protected RecordComponent[] computeValue(Class<?> type) {
          return type.getRecordComponents();
        }
      };

  private final boolean verbatim;

  private Json(boolean verbatim) {
    this.verbatim = verbatim;
  }

  /** Write a value. A record's null components are left out. */
  public static String write(Object value) {
    return new Json(false).text(value);
  }

  /**
   * Write a value with its nulls, and with constants by their Java names, as saved findings are.
   */
  public static String writeVerbatim(Object value) {
    return new Json(true).text(value);
  }

  private String text(Object value) {
    StringWriter text = new StringWriter();
    try (JsonGenerator out = FACTORY.createGenerator(text)) {
      out.setPrettyPrinter(
          new DefaultPrettyPrinter(
              Separators.createDefaultInstance()
                  .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
                  .withArrayEmptySeparator("")
                  .withObjectEmptySeparator("")));
      write(out, value);
    } catch (IOException | ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
    return text + "\n";
  }

  private void write(JsonGenerator out, @Nullable Object value)
      throws IOException, ReflectiveOperationException {
    if (value == null) {
      out.writeNull();
    } else if (value instanceof Textual textual) {
      out.writeString(textual.text());
    } else if (value instanceof String text) {
      out.writeString(text);
    } else if (value instanceof Number number) {
      out.writeNumber(number.longValue());
    } else if (value instanceof Boolean truth) {
      out.writeBoolean(truth);
    } else if (value instanceof Enum<?> constant) {
      out.writeString(verbatim ? constant.name() : Words.of(constant));
    } else if (value instanceof Collection<?> items) {
      out.writeStartArray();
      for (Object item : items) {
        write(out, item);
      }
      out.writeEndArray();
    } else {
      out.writeStartObject();
      for (Map.Entry<?, ?> field : fields(value).entrySet()) {
        out.writeFieldName(field.getKey().toString());
        write(out, field.getValue());
      }
      out.writeEndObject();
    }
  }

  private Map<?, ?> fields(Object value) throws ReflectiveOperationException {
    if (value instanceof Map<?, ?> map) {
      // Map.of iterates in another order in every JVM.
      return map instanceof LinkedHashMap<?, ?> ? map : new TreeMap<Object, Object>(map);
    }
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    for (RecordComponent component : COMPONENTS.get(value.getClass())) {
      Object field = component.getAccessor().invoke(value);
      boolean implied =
          field == null
              || field.equals(
                  RecordBinder.IMPLIED.get(
                      value.getClass().getSimpleName() + "." + component.getName()));
      if (!implied || verbatim) {
        fields.put(component.getName(), field);
      }
    }
    return fields;
  }

  /** Read one whole document. A key whose value is null counts as absent. */
  public static @Nullable Object read(InputStream bytes) throws IOException {
    try (JsonParser in = FACTORY.createParser(bytes)) {
      in.nextToken();
      Object value = read(in);
      if (in.nextToken() != null) {
        throw new JsonParseException(in, "More text follows the document");
      }
      return value;
    }
  }

  private static @Nullable Object read(JsonParser in) throws IOException {
    JsonToken token = in.currentToken();
    if (token == null) {
      throw new JsonParseException(in, "Unexpected end-of-input");
    }
    switch (token) {
      case START_OBJECT -> {
        Map<String, Object> fields = new LinkedHashMap<>();
        while (in.nextToken() == JsonToken.FIELD_NAME) {
          String key = in.currentName();
          in.nextToken();
          Object value = read(in);
          if (value != null) {
            fields.put(key, value);
          }
        }
        return fields;
      }
      case START_ARRAY -> {
        List<@Nullable Object> items = new ArrayList<>();
        while (in.nextToken() != JsonToken.END_ARRAY) {
          items.add(read(in));
        }
        return items;
      }
      default -> {
        return token.isNumeric()
            ? in.getNumberValue()
            : token.isBoolean()
                ? (Object) in.getBooleanValue()
                : token == JsonToken.VALUE_NULL ? null : in.getText();
      }
    }
  }
}
