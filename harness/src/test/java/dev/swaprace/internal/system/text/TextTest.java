package dev.swaprace.internal.system.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TextTest {
  @Test
  void anyBytesSurviveAsAString() {
    Random random = new Random(1);
    for (int round = 0; round < 5000; round++) {
      byte[] bytes = new byte[random.nextInt(12)];
      random.nextBytes(bytes);
      assertThat(Bytes.encode(Bytes.decode(bytes))).isEqualTo(bytes);
    }
  }

  @Test
  void controlCharactersAndRawBytesAreEscaped() {
    assertThat(Text.printable("a\n\033[2J\udcff\u202eé")).isEqualTo("a\\n\\x1b[2J\\xff\\u{202e}é");
  }

  @ParameterizedTest
  @CsvSource({
    ".git/**,.git,true",
    ".git/**,.git/a/b,true",
    ".git/**,.github,false",
    "*.txt,a/b.txt,false",
    "**/*.txt,b.txt,true",
    "**,.,false",
    ".,.,true",
    "{root}/a?,ab,true",
    "a+b,aab,false"
  })
  void globsMatchNamesRelativeToTheRoot(String glob, String name, boolean matches) {
    assertThat(new Glob(glob).matches(name)).isEqualTo(matches);
  }
}
