package dev.swaprace.internal.render;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** Drive Chromium through the DevTools protocol. */
final class Chromium extends Browser {
  private final Path profile;
  private Map<String, Object> session = Map.of();

  Chromium(Path profile) throws IOException {
    super(profile, List.of("chromium", "google-chrome", "chromium-browser"), arguments(profile));
    this.profile = profile;
  }

  private static List<String> arguments(Path profile) throws IOException {
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--remote-debugging-port=0",
                "--user-data-dir=" + profile,
                "about:blank"));
    if (Files.getAttribute(profile, "unix:uid").equals(0)) {
      arguments.add("--no-sandbox");
    }
    return arguments;
  }

  @Override
  void attach() throws IOException {
    Path portFile = profile.resolve("DevToolsActivePort");
    eventually().until(() -> Files.exists(portFile) && Files.readAllLines(portFile).size() == 2);
    connect("ws://127.0.0.1:" + String.join("", Files.readAllLines(portFile)));
    String target =
        send("Target.createTarget", Map.of("url", "about:blank")).get("targetId").asString();
    session =
        Map.of(
            "sessionId",
            send("Target.attachToTarget", Map.of("targetId", target, "flatten", true))
                .get("sessionId")
                .asString());
    for (String domain : List.of("Page", "Runtime", "Log", "Network")) {
      send(domain + ".enable", Map.of());
    }
  }

  JsonNode send(String method, Map<String, Object> parameters) {
    return send(method, parameters, session);
  }

  @Override
  void navigate(String address) {
    send("Page.navigate", Map.of("url", address));
    await("location.href", address);
  }

  @Override
  String evaluate(String script) {
    JsonNode result = send("Runtime.evaluate", Map.of("expression", script, "returnByValue", true));
    assertThat(result.has("exceptionDetails")).as("%s", result).isFalse();
    return result.at("/result/value").asString("");
  }

  @Override
  void resize(int width) {
    send(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", 700, "deviceScaleFactor", 1, "mobile", false));
  }

  @Override
  List<JsonNode> surprises() {
    return takeEvents(
            "Runtime.exceptionThrown",
            "Runtime.consoleAPICalled",
            "Log.entryAdded",
            "Page.javascriptDialogOpening",
            "Network.requestWillBeSent")
        .stream()
        .filter(event -> !event.at("/params/request/url").asString("").matches("file:.*\\.html"))
        .toList();
  }
}
