package dev.swaprace.internal.targets.server;

import dev.swaprace.internal.intercept.process.Output;
import dev.swaprace.internal.intercept.process.Resident;
import dev.swaprace.internal.run.sandbox.Fixture;
import dev.swaprace.internal.system.json.Json;
import dev.swaprace.internal.system.text.Bytes;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** Send text to a server's standard input, and wait for its answer. */
final class Dialogue {
  private static final Duration PAUSE = Duration.ofMillis(5);

  private final Resident resident;
  private final long deadline;
  private final ByteArrayOutputStream heard = new ByteArrayOutputStream();
  private final ByteArrayOutputStream line = new ByteArrayOutputStream();
  private final Set<Object> answered = new HashSet<>();
  private boolean refused;

  /** Start afresh: what the server has written so far answers nothing. */
  Dialogue(Resident resident, long deadline) {
    this.resident = resident;
    this.deadline = deadline;
    while (deadline - System.nanoTime() > 0 && resident.listen(Duration.ZERO)) {
      byte[] unused = resident.received();
    }
    byte[] unused = resident.received();
  }

  /**
   * Send the text, and say whether it was answered in time. Lines of JSON-RPC go one by one, each
   * after the reply to the last.
   *
   * @param needsAnswer whether any other text must get some output too
   */
  boolean say(String text, boolean needsAnswer) {
    List<String> lines = text.lines().filter(each -> !each.isBlank()).toList();
    if (lines.isEmpty()
        || !lines.stream().allMatch(each -> fields(Bytes.encode(each)).containsKey("jsonrpc"))) {
      boolean framed = text.isEmpty() || text.endsWith("\n") || text.startsWith("Content-Length:");
      return resident.send(Bytes.encode(framed ? text : text + "\n"), deadline)
          && (!needsAnswer || await(() -> heard.size() > 0));
    }
    for (String message : lines) {
      Map<?, ?> fields = fields(Bytes.encode(message));
      Object id = fields.containsKey("method") ? fields.get("id") : null;
      if (!resident.send(Bytes.encode(message + "\n"), deadline)
          || (id != null && !await(() -> answered.contains(id)))) {
        return false;
      }
      answered.clear();
    }
    return true;
  }

  /** Say whether a reply of JSON-RPC was an error, or the failure of a tool. */
  boolean wasRefused() {
    return refused;
  }

  String heard() {
    return Bytes.decode(heard.toByteArray());
  }

  private boolean await(BooleanSupplier done) {
    for (boolean more = true; ; ) {
      take(resident.received());
      if (done.getAsBoolean()) {
        return true;
      }
      if (!more || deadline - System.nanoTime() <= 0) {
        return false;
      }
      boolean alive = resident.isAlive();
      more = resident.listen(PAUSE) || alive;
    }
  }

  private void take(byte[] bytes) {
    if (heard.size() < Output.LIMIT) {
      heard.writeBytes(bytes);
    }
    for (byte each : bytes) {
      if (each == '\n') {
        read(fields(line.toByteArray()));
        line.reset();
      } else if (line.size() < Fixture.MAX_BYTES) {
        line.write(each);
      }
    }
  }

  private void read(Map<?, ?> reply) {
    Object id = reply.get("id");
    if (id != null && !reply.containsKey("method")) {
      answered.add(id);
      refused |=
          reply.containsKey("error")
              || (reply.get("result") instanceof Map<?, ?> result
                  && Boolean.TRUE.equals(result.get("isError")));
    }
  }

  private static Map<?, ?> fields(byte[] line) {
    try {
      return Json.read(new ByteArrayInputStream(line)) instanceof Map<?, ?> fields
          ? fields
          : Map.of();
    } catch (IOException otherText) {
      return Map.of();
    }
  }
}
