package example;

import org.junit.Test;

public class OldTest {
  @Test
  public void fails() {
    throw new AssertionError("The old test ran.");
  }
}
