package example;

import junit.framework.Test;
import junit.framework.TestSuite;

public class OldTest {
  public static Test suite() {
    return TestSuite.warning("The old test ran.");
  }
}
