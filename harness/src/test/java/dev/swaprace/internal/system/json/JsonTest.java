package dev.swaprace.internal.system.json;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.stream.MalformedJsonException;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonTest {
  enum Tint {
    PALE_BLUE
  }

  record Name(String text) implements Textual {}

  record Item(Name name, int size, @Nullable Tint tint) {}

  record Shelf(
      @Implied int count,
      @Implied String label,
      @Implied boolean open,
      @Implied List<Item> items,
      @Implied(written = true) List<String> tags) {}

  private static final Shelf BARE = new Shelf(0, "", false, List.of(), List.of());

  @Test
  void impliedValuesAreLeftOutAndFilledIn() throws IOException {
    assertThat(Json.write(BARE)).isEqualToIgnoringWhitespace("{\"tags\": []}");
    assertThat(Json.read(Shelf.class, "{\"label\": null}")).isEqualTo(BARE);
  }

  @Test
  void otherValuesAreWrittenInTheOrderOfTheRecord() throws IOException {
    Shelf shelf = new Shelf(1, "a", true, List.of(new Item(new Name("n"), 0, null)), List.of("t"));
    assertThat(Json.write(shelf))
        .isEqualToIgnoringWhitespace(
            """
            {"count": 1, "label": "a", "open": true, "items": [{"name": "n", "size": 0}],
             "tags": ["t"]}
            """);
    assertThat(Json.read(Shelf.class, Json.write(shelf))).isEqualTo(shelf);
  }

  @Test
  void aVerbatimValueKeepsItsNullsAndJavaNames() throws IOException {
    Item blue = new Item(new Name("n"), 1, Tint.PALE_BLUE);
    assertThat(Json.write(blue)).contains("\"pale-blue\"");
    assertThat(Json.writeVerbatim(blue)).contains("\"PALE_BLUE\"");
    assertThat(Json.read(Item.class, Json.writeVerbatim(blue))).isEqualTo(blue);
    assertThat(Json.writeVerbatim(new Item(new Name("n"), 1, null))).contains("\"tint\": null");
  }

  @Test
  void aMapIsSortedUnlessItHasAnOrderOfItsOwn() {
    Map<String, Integer> ordered = new LinkedHashMap<>();
    ordered.put("b", 1);
    ordered.put("a", 2);
    assertThat(Json.write(ordered)).containsSubsequence("b", "a");
    assertThat(Json.write(Map.of("d", 1, "c", 1, "b", 1, "a", 1)))
        .containsSubsequence("a", "b", "c", "d");
  }

  @Test
  void onlyAsciiIsWritten() {
    assertThat(Json.write("<é\udc80>")).isEqualTo("\"<\\u00E9\\uDC80>\"\n");
  }

  @Test
  void aFileThatWindowsSavedAsUtf16IsRead() throws IOException {
    byte[] wide = Json.write(BARE).getBytes(UTF_16);
    assertThat(Json.bind(Shelf.class, Json.parse(new ByteArrayInputStream(wide)))).isEqualTo(BARE);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "null|$.items[1] is missing",
        "[]|$.items[1] is not an object",
        "{\"name\": \"n\"}|$.items[1].size is missing",
        "{\"name\": 1}|$.items[1].name is not a string",
        "{\"name\": \"n\", \"size\": \"1\"}|$.items[1].size is not a whole number",
        "{\"name\": \"n\", \"size\": 1.5}|$.items[1].size is not a whole number",
        "{\"name\": \"n\", \"size\": 1, \"tint\": \"x\"}|$.items[1].tint has the unknown value"
            + " \"x\""
      })
  void aMisfitIsRefusedByItsPath(String item, String message) {
    String json = "{\"items\": [{\"name\": \"n\", \"size\": 1}, " + item + "]}";
    assertThatThrownBy(() -> Json.read(Shelf.class, json))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessage(message);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "{", "{\"a", "{\"a\": tr", "{\"a\": -", "{\"a\": \"\\u00"})
  void aCutIsToldFromOtherDamage(String json) {
    assertThatThrownBy(() -> Json.read(Object.class, json)).isInstanceOf(EOFException.class);
  }

  @ParameterizedTest
  @ValueSource(strings = {"{a: 1}", "{} {}", "// note\n{}", "[1,]"})
  void whatOnlyLooksLikeJsonIsRefused(String json) {
    assertThatThrownBy(() -> Json.read(Object.class, json))
        .isInstanceOf(MalformedJsonException.class);
  }
}
