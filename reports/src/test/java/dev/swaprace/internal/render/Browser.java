package dev.swaprace.internal.render;

import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.system.json.Json;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Assumptions;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Drive one page of a headless browser, by the numbered messages of its own protocol. */
abstract class Browser implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private final List<JsonNode> messages = new CopyOnWriteArrayList<>();
  private final Process process;
  private WebSocket socket;
  private int lastId;

  Browser(Path profile, List<String> names, List<String> arguments) throws IOException {
    Optional<Path> program =
        Stream.of(System.getenv("PATH").split(":"))
            .flatMap(directory -> names.stream().map(name -> Path.of(directory, name)))
            .filter(Files::isExecutable)
            .findFirst();
    Assumptions.assumeTrue(program.isPresent(), names.get(0) + " is not on the PATH.");
    ProcessBuilder builder =
        new ProcessBuilder(
            Stream.concat(program.map(Path::toString).stream(), arguments.stream()).toList());
    builder.environment().put("HOME", profile.toString());
    process =
        builder.redirectErrorStream(true).redirectOutput(profile.resolve("log").toFile()).start();
  }

  /** Start to drive it. */
  abstract void attach() throws IOException;

  abstract void navigate(String address);

  /** Give a script's value as text. */
  abstract String evaluate(String script);

  abstract void resize(int width);

  /** List the errors, dialogs and requests for anything but a page, since the last time. */
  abstract List<JsonNode> surprises();

  final void open(String address) {
    navigate("about:blank");
    navigate(address);
    awaitPage();
  }

  /** Wait until the page's script has had its last event. */
  final void awaitPage() {
    await(
        "location.protocol + document.readyState + Array.isArray(history.state)",
        "file:completetrue");
  }

  final void await(String script, String value) {
    eventually()
        .ignoreExceptions()
        .untilAsserted(() -> assertThat(evaluate(script)).as(script).isEqualTo(value));
  }

  static org.awaitility.core.ConditionFactory eventually() {
    return Awaitility.await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(10))
        .atMost(PATIENCE);
  }

  final void connect(String address) {
    socket =
        HttpClient.newHttpClient()
            .newWebSocketBuilder()
            .buildAsync(URI.create(address), new Inbox())
            .join();
  }

  final JsonNode send(String method, Map<String, Object> parameters, Map<String, Object> more) {
    int id = ++lastId;
    Map<String, Object> message =
        new HashMap<>(Map.of("id", id, "method", method, "params", parameters));
    message.putAll(more);
    socket.sendText(Json.write(message), true).join();
    JsonNode reply =
        eventually()
            .until(
                () ->
                    messages.stream().filter(other -> other.path("id").asInt(0) == id).findFirst(),
                Optional::isPresent)
            .orElseThrow();
    assertThat(reply.has("result")).as("%s", reply).isTrue();
    return reply.get("result");
  }

  final List<JsonNode> takeEvents(String... methods) {
    List<JsonNode> events =
        messages.stream()
            .filter(message -> List.of(methods).contains(message.path("method").asString("")))
            .toList();
    messages.removeAll(events);
    return events;
  }

  @Override
  public void close() {
    List<ProcessHandle> all =
        Stream.concat(Stream.of(process.toHandle()), process.descendants()).toList();
    all.forEach(ProcessHandle::destroyForcibly);
    process.onExit().join();
  }

  private final class Inbox implements WebSocket.Listener {
    private final StringBuilder parts = new StringBuilder();

    @Override
    public CompletionStage<?> onText(WebSocket from, CharSequence part, boolean last) {
      parts.append(part);
      if (last) {
        messages.add(JsonMapper.shared().readTree(parts.toString()));
        parts.setLength(0);
      }
      from.request(1);
      return null;
    }
  }
}
