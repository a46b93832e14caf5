package example;

import static org.testng.Assert.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.testng.annotations.AfterMethod;
import org.testng.annotations.BeforeMethod;
import org.testng.annotations.Test;

public class StampsTest {
  private Path file;

  @BeforeMethod
  public void setUp() throws IOException {
    file = Files.write(Files.createTempDirectory("stamps").resolve("letter"), new byte[1]);
  }

  @AfterMethod
  public void cleanUp() throws IOException {
    Files.delete(file);
    Files.delete(file.getParent());
  }

  @Test
  public void stamps() throws IOException {
    Stamps.stamp(file);
    assertEquals(Files.readAllBytes(file), new byte[] {'!'});
  }
}
