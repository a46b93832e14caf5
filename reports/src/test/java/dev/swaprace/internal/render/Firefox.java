package dev.swaprace.internal.render;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Drive Firefox through WebDriver BiDi. */
final class Firefox extends Browser {
  private final Path profile;
  private String context;

  Firefox(Path profile) throws IOException {
    super(
        offline(profile),
        List.of("firefox-esr", "firefox"),
        List.of(
            "--headless",
            "--no-remote",
            "--remote-debugging-port",
            "0",
            "--profile",
            profile.toString(),
            "about:blank"));
    this.profile = profile;
  }

  private static Path offline(Path profile) throws IOException {
    Files.writeString(
        profile.resolve("user.js"),
        "user_pref('network.dns.disabled', true); user_pref('network.proxy.type', 0);");
    return profile;
  }

  @Override
  void attach() throws IOException {
    Pattern listening = Pattern.compile("BiDi listening on (ws://127\\.0\\.0\\.1:\\d+)\\s");
    Matcher address =
        eventually()
            .until(
                () -> listening.matcher(Files.readString(profile.resolve("log"))), Matcher::find);
    connect(address.group(1) + "/session");
    send("session.new", Map.of("capabilities", Map.of()));
    send(
        "session.subscribe",
        Map.of("events", List.of("log.entryAdded", "browsingContext.userPromptOpened")));
    context = send("browsingContext.create", Map.of("type", "tab")).get("context").asString();
  }

  private JsonNode send(String method, Map<String, Object> parameters) {
    return send(method, parameters, Map.of());
  }

  @Override
  void navigate(String address) {
    send(
        "browsingContext.navigate", Map.of("context", context, "url", address, "wait", "complete"));
  }

  @Override
  String evaluate(String script) {
    JsonNode result =
        send(
            "script.evaluate",
            Map.of(
                "expression",
                script,
                "target",
                Map.of("context", context),
                "awaitPromise",
                false,
                "userActivation",
                true));
    assertThat(result.has("exceptionDetails")).as("%s", result).isFalse();
    return result.at("/result/value").isValueNode() ? result.at("/result/value").asString("") : "";
  }

  @Override
  void resize(int width) {
    send(
        "browsingContext.setViewport",
        Map.of("context", context, "viewport", Map.of("width", width, "height", 700)));
  }

  @Override
  List<JsonNode> surprises() {
    return takeEvents("log.entryAdded", "browsingContext.userPromptOpened");
  }
}
