package dev.swaprace.internal.model.secret;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SecretsTest {
  private static Secrets withVariables(String... pairs) {
    return new Secrets(new Given().options(Map.of("env", List.of(pairs))));
  }

  private static List<String> masked(List<String> words) {
    return Mask.plain(new Secrets(new Given().command(words)).inCommand(words));
  }

  /** Words are parted by ~, and brackets mark what must go. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "tool~--password=[a b;c]~{root}",
        "tool~--token~[two words]~x",
        "java~-Ddb.password=[pw]",
        "--jvm-arg=-Dx.apiKey=[k 1]",
        "env~PGPASSWORD=[made-up]~psql",
        "sh~-c~API_TOKEN=[made-up] tool --secret '[a b]' \"$0\"",
        "git~clone~https://me:[p@ss]@example.org/a",
        "curl~-H~Authorization: Bearer [madeup]~-u~me:[pw]",
        "curl~-H~X-Api-Key: [madeup]",
        "get~https://example.org/?token=[madeup]&page=2",
        "tool~{\"user\": \"me\", \"password\": \"[madeup]\"}",
        "tool~[ghp_madeUp0madeUp0madeUp0madeUp0]",
        "mysql~-u~me~-p[madeup]",
        "upload~-u~me:[MadeUp7]~--user=www-data:www-data",
        "mkdir~-p~{root}/secret",
        "tool~--password-file=pw.txt~--no-token~x~--token-ttl=60",
        "sort~--key=2~--token~{root}/token",
        "sh~-c~tool --password=\"$PW\" --token $1",
        "tool~--with-token~file~--auth=true~--max-tokens=500",
        "docker~run~-u~1000:1000~http://localhost:80/a@b"
      })
  void aCommandLosesItsCredentialsAndNothingElse(String marked) {
    List<String> words = List.of(marked.replaceAll("[\\[\\]]", "").split("~"));
    List<String> expected = List.of(marked.replaceAll("\\[.*?]", Mask.PLAIN).split("~"));
    assertThat(masked(words)).isEqualTo(expected);
    assertThat(masked(expected)).isEqualTo(expected);
    assertThat(new Secrets(new Given().command(words)).inTitle(String.join(" ", words)))
        .isEqualTo(String.join(" ", expected));
  }

  @Test
  void commonplaceValuesLeaveSwapracesOwnWordsAlone() {
    String note =
        "The target trusts its root path: 1 call is true to /usr/bin, in <outside>/secret:"
            + " Permission denied.";
    assertThat(
            withVariables(
                    "A=1",
                    "B=true",
                    "PATH=/usr/bin",
                    "DB_PASSWORD=root",
                    "TOKEN=secret",
                    "MODE=target")
                .inRemark(note))
        .isEqualTo(note);
  }

  @Test
  void whatTheTargetEchoesGoesEvenIfItIsAWordOrShortOrCut() {
    Secrets secrets =
        withVariables(
            "WORD=swordfish",
            "N=42",
            "LONG=made-up value of some length",
            "PEM=first-made-up-line\nsecond-made-up-line");
    assertThat(
            secrets.inRemark("Output: swordfish N=42 42 second-made-up-line made-up value of..."))
        .isEqualTo("Output: <withheld:$WORD> N=<withheld:$N> 42 <withheld> <withheld:$LONG>...");
  }

  @Test
  void theEndOfALargeInputIsMaskedToo() {
    Secrets secrets =
        new Secrets(new Given().input("padding\n".repeat(50_000) + "user made-up-77\n"));
    assertThat(secrets.inRemark("Output: no made-up-77 here"))
        .isEqualTo("Output: no <withheld:--stdin> here");
  }

  @Test
  void sourceLosesOnlyItsLiterals() {
    Secrets secrets = withVariables();
    String code = "token = read(path); login(password=password, authorization: header(1))";
    assertThat(secrets.in(code, Credentials.Context.CODE)).isEqualTo(code);
    assertThat(secrets.in("password = 'madeup'", Credentials.Context.CODE))
        .isEqualTo("password = '<withheld>'");
  }

  @Test
  void anOutlineTellsInputsApartByTheirAimAndNotByASecret() {
    assertThat(Outline.of("hunter2 {outside}/a\n"))
        .isEqualTo(Outline.of("another-one {outside}/a\n"))
        .isNotEqualTo(Outline.of("hunter2 {root}/a\n"));
  }
}
