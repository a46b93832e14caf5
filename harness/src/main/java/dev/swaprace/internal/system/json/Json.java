package dev.swaprace.internal.system.json;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import com.google.gson.stream.MalformedJsonException;
import dev.swaprace.internal.system.text.TextFile;
import dev.swaprace.internal.system.text.UsageException;
import dev.swaprace.internal.system.text.Words;
import java.io.EOFException;
import java.io.FilterReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.io.Reader;
import java.io.StringReader;
import java.util.HexFormat;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Read and write JSON with Gson, which loads fast enough for the agent to bring it into every JVM.
 * A user's build may choose its version, so nothing here needs more than 2.10, the first to bind
 * records.
 */
public final class Json {
  private static final Gson GSON = builder(Words::of).create();

  private Json() {}

  private static GsonBuilder builder(Function<Enum<?>, String> spelling) {
    if (Stream.of(JsonObject.class.getMethods())
        .noneMatch(each -> each.getName().equals("asMap"))) {
      throw new UsageException(
          "This build's Gson is older than 2.10, and cannot read Swaprace's files. Add a newer"
              + " com.google.code.gson:gson to its test dependencies.");
    }
    // In another class, since one that names a type which an old Gson lacks cannot even be loaded.
    return new Conventions(spelling).builder();
  }

  /** Write a value. A record's null components are left out. */
  public static String write(Object value) {
    return ascii(GSON.toJson(value));
  }

  /**
   * Write a value with its nulls, and with constants by their Java names, as saved findings are.
   */
  public static String writeVerbatim(Object value) {
    return ascii(builder(Enum::name).serializeNulls().create().toJson(value));
  }

  /** Escaping all but ASCII is what lets a lone surrogate, which UTF-8 cannot hold, round-trip. */
  private static String ascii(String json) {
    StringBuilder out = new StringBuilder(json.length() + 1);
    for (int i = 0; i < json.length(); i++) {
      char c = json.charAt(i);
      if (c < 128) {
        out.append(c);
      } else {
        out.append("\\u").append(HexFormat.of().withUpperCase().toHexDigits(c));
      }
    }
    return out.append('\n').toString();
  }

  /** Parse a document and {@linkplain #bind bind} it. */
  public static <T> T read(Class<T> type, String json) throws IOException {
    return bind(type, parse(new StringReader(json)));
  }

  /**
   * Build a record from a document. Unknown keys are ignored, and a null counts as absent. A key
   * may be absent only if its component is {@link Nullable} or {@link Implied}. With {@code
   * Object.class}, give maps, lists and plain values, nulls included.
   *
   * @throws IllegalArgumentException naming the first key that is missing or of the wrong type
   */
  public static <T> T bind(Class<T> type, JsonElement json) {
    return GSON.getAdapter(type).fromJsonTree(json);
  }

  /** Give the version that a document states under a key, or 0. */
  public static int version(JsonElement json, String key) {
    return json instanceof JsonObject fields
            && fields.get(key) instanceof JsonPrimitive version
            && version.toString().matches("\\d{1,9}")
        ? version.getAsInt()
        : 0;
  }

  /**
   * Parse one whole document, in an encoding that {@link TextFile} knows.
   *
   * @throws EOFException if it is cut short
   * @throws MalformedJsonException if it is not JSON
   */
  public static JsonElement parse(InputStream bytes) throws IOException {
    PushbackInputStream in = new PushbackInputStream(bytes, 2);
    byte[] start = in.readNBytes(2);
    in.unread(start);
    return parse(new InputStreamReader(in, TextFile.charset(start)));
  }

  private static JsonElement parse(Reader text) throws IOException {
    var source =
        new FilterReader(text) {
          boolean ended;

          @Override
          public int read(char[] buffer, int offset, int length) throws IOException {
            int count = super.read(buffer, offset, length);
            ended = count < 0;
            return count;
          }
        };
    // Gson's own entry points would accept comments and bare words.
    JsonReader in = new JsonReader(source);
    try {
      JsonElement json = GSON.getAdapter(JsonElement.class).read(in);
      // The look itself refuses any text after the document.
      JsonToken unusedEnd = in.peek();
      return json;
    } catch (MalformedJsonException e) {
      // Gson calls a cut inside a string or a word malformed.
      throw source.ended ? new EOFException(e.getMessage()) : e;
    }
  }
}
