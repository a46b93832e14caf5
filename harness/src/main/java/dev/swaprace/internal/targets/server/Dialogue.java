package dev.swaprace.internal.targets.server;

import dev.swaprace.internal.intercept.process.Output;
import dev.swaprace.internal.intercept.process.Resident;
import dev.swaprace.internal.run.sandbox.Fixture;
import dev.swaprace.internal.system.json.Json;
import dev.swaprace.internal.system.text.Bytes;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Send text to a server's standard input, and wait for its answer. */
final class Dialogue {
  private static final Duration PAUSE = Duration.ofMillis(5);

  private static final Pattern HEADER =
      Pattern.compile("(?m)Content-Length: \\d+\\r?$|^Content-Type: .*");

  private final Resident resident;
  private final long deadline;
  private final ByteArrayOutputStream heard = new ByteArrayOutputStream();
  private final ByteArrayOutputStream line = new ByteArrayOutputStream();
  private final Set<Object> answered = new HashSet<>();
  private boolean refused;

  /** Whether the server could not tell which request it had got. */
  private boolean garbled;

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
    if (!lines.isEmpty()
        && lines.stream()
            .allMatch(each -> messages(each).anyMatch(fields -> fields.get("jsonrpc") != null))) {
      return lines.stream().allMatch(message -> garbled || call(message + "\n"));
    }
    boolean framed = text.isEmpty() || text.endsWith("\n") || text.startsWith("Content-Length:");
    String whole = framed ? text : text + "\n";
    if (messages(text).anyMatch(fields -> fields.get("jsonrpc") != null)) {
      return call(whole);
    }
    return resident.send(Bytes.encode(whole), deadline)
        && (text.contains("\"jsonrpc\"")
            ? await(() -> garbled || !answered.isEmpty())
            : !needsAnswer || await(() -> heard.size() > 0));
  }

  private boolean call(String message) {
    List<?> ids =
        messages(message)
            .filter(fields -> fields.get("method") != null && fields.get("id") != null)
            .map(fields -> fields.get("id"))
            .toList();
    answered.clear();
    return resident.send(Bytes.encode(message), deadline)
        && await(() -> garbled || answered.containsAll(ids));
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
        read();
        line.reset();
      } else if (line.size() < Fixture.MAX_BYTES) {
        line.write(each);
      }
    }
    // With a Content-Length, no newline ends a reply.
    if (bytes.length > 0 && bytes[bytes.length - 1] == '}') {
      read();
    }
  }

  private void read() {
    messages(Bytes.decode(line.toByteArray())).forEach(this::read);
  }

  private void read(Map<?, ?> reply) {
    Object id = reply.get("id");
    if (id == null && reply.get("error") instanceof Map<?, ?> error && error.get("code") != null) {
      garbled = true;
      refused = true;
    } else if (id != null && reply.get("method") == null) {
      answered.add(id);
      refused |=
          reply.get("error") != null
              || (reply.get("result") instanceof Map<?, ?> result
                  && Boolean.TRUE.equals(result.get("isError")));
    }
  }

  /** Read one object of JSON, or a batch of them, with any headers round it left out. */
  private static Stream<Map<?, ?>> messages(String text) {
    String body = HEADER.matcher(text).replaceAll("");
    try {
      Object json = Json.read(Object.class, body);
      return (json instanceof List<?> batch ? batch.stream() : Stream.ofNullable(json))
          .filter(Map.class::isInstance)
          .map(message -> (Map<?, ?>) message);
    } catch (IOException otherText) {
      return Stream.empty();
    }
  }
}
