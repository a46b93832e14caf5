package example;

import org.testng.annotations.Test;

public class OldTest {
  @Test
  public void fails() {
    throw new AssertionError("The old test ran.");
  }
}
