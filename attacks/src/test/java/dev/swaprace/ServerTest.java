package dev.swaprace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.system.text.UsageException;
import dev.swaprace.internal.yaml.ScenarioFiles;
import dev.swaprace.model.Verdict;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Race small Python servers, on a port and on standard input. */
class ServerTest {
  private static final String PRELUDE =
      """
      import os, socket, sys, time
      r, log = sys.argv[1:3]
      with open(log, 'a') as pids: print(os.getpid(), file=pids)
      def racy(name='f'):
          if not os.path.islink(r + '/' + name): os.close(os.open(r + '/' + name, os.O_WRONLY | os.O_TRUNC))
      def safe():
          os.close(os.open(r + '/f', os.O_WRONLY | os.O_TRUNC | os.O_NOFOLLOW))
      def attempt(work):
          try: work()
          except OSError: pass
      def serve(work, later=lambda: None):
          for line in sys.stdin:
              attempt(work); print('done', flush=True); attempt(later)
      def listen(work):
          s = socket.create_server(('127.0.0.1', int(sys.argv[3])))
          while True:
              c = s.accept()[0]; attempt(work); c.send(b'k'); c.close()
      """;

  @TempDir Path temp;

  private Server server(String code, String... more) {
    Assumptions.assumeTrue(new File("/usr/bin/python3").canExecute(), "python3 is not installed");
    return Server.of(
        Stream.concat(
                Stream.of(
                    "/usr/bin/python3",
                    "-ISc",
                    PRELUDE + code.replace('~', '\n'),
                    "{root}",
                    temp.resolve("pids").toString()),
                Stream.of(more))
            .toArray(String[]::new));
  }

  private static void ask(int port) throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      assertThat(socket.getInputStream().read()).isEqualTo('k');
    }
  }

  private static ScenarioReport search(Command target, String... options) {
    return Races.search(
        box -> {
          box.file("f", "old");
          box.race(target);
        },
        Stream.concat(
                Stream.of("reach=contents", "moves=symlink", "depth=1", "timeout=3s"),
                Stream.of(options))
            .toArray(String[]::new));
  }

  private List<String> started() throws IOException {
    return Files.exists(temp.resolve("pids"))
        ? Files.readAllLines(temp.resolve("pids"))
        : List.of();
  }

  @AfterEach
  void noProcessIsLeft() throws IOException {
    assertThat(started()).noneMatch(process -> Files.exists(Path.of("/proc", process)));
  }

  @ParameterizedTest
  @CsvSource({"racy, overwrite", "safe,"})
  void oneServerOnAPortServesTheCleanRunsAndOneAllAttacks(String work, String harm)
      throws IOException {
    Python.assertErrors(
        search(server("listen(" + work + ")", "{port}").serving(ServerTest::ask)), harm);
    assertThat(started()).hasSize(2);
  }

  @Test
  void eachJobHasAServerAndAPortOfItsOwn() throws IOException {
    Python.assertErrors(
        search(
            server("listen(racy)", "{port}")
                .serving(Command.of("bash", "-c", "read -n1 </dev/tcp/127.0.0.1/{port}")),
            "jobs=2",
            "moves=hardlink,fifo"),
        "overwrite");
    assertThat(started()).hasSize(1 + 2);
  }

  @Test
  void aServerOnStandardInputIsGreetedOnce() throws IOException {
    Command request =
        server("assert input() == 'hello'~serve(racy)").greeting("hello").request("save");
    ScenarioReport report =
        Races.search(
            box -> {
              box.file("f", "old");
              assertThat(box.race(request).output()).startsWith("done");
            },
            "reach=contents",
            "depth=1",
            "timeout=3s");

    Python.assertErrors(report, "overwrite");
    assertThat(Races.errors(report))
        .allMatch(finding -> finding.site().label().equals("<string>:5"));
    assertThat(started()).hasSize(2);
  }

  @Test
  void workAfterTheAnswerBelongsToTheRun() {
    Python.assertErrors(
        search(server("serve(safe, lambda: (time.sleep(0.05), racy()))").request("save")),
        "overwrite");
  }

  @Test
  void soDoesALateRetryThatOnlyAnAttackCauses() {
    Python.assertErrors(
        search(
            server(
                    "for line in sys.stdin:~ print('done', flush=True)~ try: safe()~ except"
                        + " OSError: time.sleep(0.03); attempt(lambda: open(r + '/f', 'w'))")
                .request("save")),
        "create overwrite");
  }

  @Test
  void aServerThatRemembersItsFirstRequestIsStartedForEachRun() throws IOException {
    ScenarioReport report =
        search(
            server("input(); attempt(racy); print('done', flush=True); serve(safe)")
                .request("save"));

    Python.assertErrors(report, "overwrite");
    assertThat(report.notes()).contains("The target keeps state, so each run got a new server.");
  }

  @Test
  void aServerThatAnAttackPutsOnItsGuardCannotHideARace() {
    Python.assertErrors(
        search(
            server(
                    "wary = False~def work():~ global wary~ wary |= os.path.islink(r + '/f')~"
                        + " safe() if wary else open(r + '/f', 'w').close()~serve(work)")
                .request("save")),
        "create overwrite");
  }

  @Test
  void whatAServerDoesOnlyAtItsFirstFailureIsAttacked() {
    ScenarioReport report =
        search(
            server(
                    "warned = False~def work():~ global warned~ try: safe()~ except OSError:~  if"
                        + " not warned: warned = True; open(r + '/log', 'w').close()~serve(work)")
                .request("save"),
            "depth=2",
            "fail-fast=true");

    assertThat(Races.harms(report)).contains("error overwrite");
    assertThat(report.notes())
        .contains("An attack changed the target's state, so each run got a new server.");
  }

  @Test
  void aRetryOnAnAlarmBelongsToTheRun() {
    ScenarioReport report =
        search(
            server(
                    "import signal~signal.signal(14, lambda *_: attempt(lambda: open(r + '/f',"
                        + " 'w')))~def work():~ signal.setitimer(0, 0)~ try: safe()~ except"
                        + " OSError: signal.setitimer(0, 0.03)~serve(work)")
                .request("save"));

    assertThat(Races.harms(report)).contains("error overwrite");
  }

  @Test
  void aClientThatWritesInTheRootIsNotBlamedOnTheServer() {
    ScenarioReport report =
        search(
            server("listen(safe)", "{port}")
                .serving(
                    Command.of("bash", "-c", "read -n1 </dev/tcp/127.0.0.1/{port}; : >{root}/f")));

    assertThat(report.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(report.reasons())
        .singleElement()
        .asString()
        .contains("client works in the root itself (open <root>/f)");
  }

  @Test
  void aServerThatHoldsADirectoryOfTheFixtureIsStartedForEachRun() {
    Command request =
        server(
                "d = os.open(r + '/d', os.O_DIRECTORY)~serve(lambda: os.close(os.open('f',"
                    + " os.O_WRONLY | os.O_TRUNC, dir_fd=d)))")
            .request("save");
    ScenarioReport report =
        Races.search(
            box -> {
              box.file("d/f", "old");
              box.race(request);
            },
            "reach=contents",
            "moves=symlink",
            "depth=1",
            "timeout=3s");

    Python.assertErrors(report, "overwrite");
    assertThat(report.notes())
        .anyMatch(note -> note.contains("opendir <root>/d, was not attacked"));
  }

  @Test
  void aServerThatDiesUnderAttackHasRefusedAndIsReplaced() throws IOException {
    Python.assertErrors(
        search(server("for line in sys.stdin: safe(); print('done', flush=True)").request("save")),
        null);
    assertThat(started()).hasSizeGreaterThan(1);
  }

  @Test
  void aServerThatHangsUnderAttackGetsAWarning() {
    ScenarioReport report =
        search(
            server("serve(lambda: time.sleep(99) if os.path.islink(r + '/f') else None)")
                .request("save"),
            "timeout=1s",
            "jobs=2");

    assertThat(Races.harms(report)).containsExactly("warning hang");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "sys.exit(3) | The server never got ready: it exited with 3.",
        "os.fork(); open(log, 'a').write('%d\\n"
            + "' % os.getpid()); time.sleep(99) | it did not listen on {port} within the time-out",
        "listen(lambda: os._exit(7)) | The clean run lost its server, which exited with 7",
        "listen(lambda: time.sleep(99)) | The clean run ran past the time-out"
      })
  void aServerThatFailsGetsAClearVerdictWithItsOutput(String code, String reason) {
    ScenarioReport report =
        search(
            server("print('last words', flush=True); " + code, "{port}").serving(ServerTest::ask),
            "timeout=1s");

    assertThat(report.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(report.reasons()).singleElement().asString().contains(reason);
    assertThat(report.notes()).contains("Output: last words");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "{'jsonrpc':'2.0','id':2,'method':'m'} | log~{'id':2,'result':{'isError':true}}~",
        "{'jsonrpc':'2.0','id':2,'method':'m' | {'id':null,'error':{'code':-32700}}~",
        "[{'jsonrpc':'2.0','id':2,'method':'m'}] | [{'id':2,'error':{'code':1}}]~",
        "Content-Length: 37~~{'jsonrpc':'2.0','id':2,'method':'m'} | Content-Length:"
            + " 27~~{'id':2,'error':{'code':1}}"
      })
  void anErrorOfJsonRpcFailsTheCleanRun(String request, String reply) {
    ScenarioReport report =
        search(
            server(
                    "while os.read(0, 999): safe(); os.write(1, sys.argv[3].encode())",
                    reply.replace('\'', '"').replace('~', '\n'))
                .request(request.replace('\'', '"').replace('~', '\n')));

    assertThat(report.reasons()).singleElement().asString().contains("was answered with an error");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "{server: [cat]} | A server needs either",
        "{server: [cat], request: a, command: [ls]} | A server needs either",
        "{command: [ls], request: a} | The key request goes with server",
        "{server: [cat], command: [ls, {port}]} | the server is given none",
        "{server: [cat], request: ' '} | The request is empty",
        "{server: [cat], request: a, stdin-text: b} | Move this text",
        "{server: [cat], java: Main} | A server is a command"
      })
  void aMistakeInAScenarioFileIsNamed(String text, String message) throws IOException {
    Path file = Files.writeString(temp.resolve("a.yaml"), text);

    assertThatThrownBy(() -> ScenarioFiles.read(List.of(file), Options.none(), note -> {}))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining("a.yaml:1: ")
        .hasMessageContaining(message);
  }
}
