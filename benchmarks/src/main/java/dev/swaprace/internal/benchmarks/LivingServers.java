package dev.swaprace.internal.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.swaprace.Command;
import dev.swaprace.Scenario;
import dev.swaprace.Server;
import dev.swaprace.internal.driver.ScenarioDefinition;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;

/** Time a schedule on a server that lives on, against one that is started for each run. */
final class LivingServers {
  private static final String GREETING =
      """
      {"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2024-11-05","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}
      {"jsonrpc":"2.0","method":"notifications/initialized"}
      """;
  private static final String REQUEST =
      """
      {"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"write_file","arguments":{"path":"{root}/notes/a.txt","content":"new"}}}
      """;

  private LivingServers() {}

  static void compare() {
    Table table = new Table("Server", "Living, ms", "Restarted, ms", "Ratio");
    compare(
        table,
        "MCP server-filesystem",
        Server.of(
                "node",
                System.getProperty("packages")
                    + "/@modelcontextprotocol/server-filesystem/dist/index.js",
                "{root}")
            .greeting(GREETING)
            .request(REQUEST));
    Server notes =
        Server.of(
            "/usr/bin/python3",
            System.getProperty("examples") + "/python-server/notes.py",
            "vulnerable",
            "{root}",
            "{port}");
    compare(table, "Python's `http.server`, asked from Java", notes.serving(LivingServers::put));
    compare(
        table,
        "The same, asked by curl",
        notes.serving(
            Command.of("curl", "-sf", "-X", "PUT", "-d", "new", "http://127.0.0.1:{port}/a.txt")));
  }

  private static void put(int port) throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      socket
          .getOutputStream()
          .write("PUT /a.txt HTTP/1.0\r\nContent-Length: 3\r\n\r\nnew".getBytes(UTF_8));
      if (!new String(socket.getInputStream().readAllBytes(), UTF_8).contains(" 204 ")) {
        throw new IOException("The note was refused.");
      }
    }
  }

  private static void compare(Table table, String name, Command target) {
    ScenarioDefinition living =
        ScenarioDefinition.of(
            Scenario.of(
                    name,
                    box -> {
                      box.file("notes/a.txt", "old");
                      box.race(target);
                    })
                .with("depth", "1")
                .with("budget", "10m"));
    ScenarioDefinition restarted =
        living.playedBy(
            (run, targets, script) -> {
              targets.restart();
              living.player().play(run, targets, script);
            });
    List<Double> kept = new ArrayList<>();
    List<Double> fresh = new ArrayList<>();
    for (int round = 0; round < 3; round++) {
      kept.add(Costs.millisOfASchedule(living));
      fresh.add(Costs.millisOfASchedule(restarted));
    }
    table.row(
        name, Table.median(kept), Table.median(fresh), Table.median(kept) / Table.median(fresh));
  }
}
