package dev.swaprace;

import static dev.swaprace.Races.search;
import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.system.json.Json;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;

/**
 * What a scenario's own code gives a program is in no option, and stays out of the result all the
 * same.
 */
class GivenSecretsTest {
  @Test
  void aCommandsVariableAndInput() {
    Command echo =
        Command.of("sh", "-c", "echo got $A; cat; exit 1")
            .env("A", "made-up-value")
            .stdinText("made-up line");
    assertThat(search(box -> box.race(echo)).notes())
        .containsExactly("Output: got <withheld:$A>", "Output: <withheld:--stdin>");
  }

  @Test
  void aServersVariableAndRequest() {
    Server server =
        Server.of("sh", "-c", "read line; echo got $A $line >&2; exit 1").env("A", "made-up-value");
    assertThat(Json.write(search(box -> box.race(server.request("made-up line")))))
        .contains("got <withheld:$A> <withheld:--stdin>")
        .doesNotContain("made-up");
  }

  @Test
  void aFailedAssertionThatQuotesThem() {
    Command login = Command.of("sh", "-c", "echo $A").env("A", "swordfish");
    assertThat(
            search(
                    box -> {
                      box.race(() -> Files.exists(box.root().resolve("a")));
                      throw new AssertionError(box.run(login).output());
                    })
                .reasons())
        .singleElement()
        .asString()
        .contains("AssertionError: <withheld:$A>");
  }
}
