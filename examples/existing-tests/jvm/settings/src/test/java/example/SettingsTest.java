package example;

import static org.junit.Assert.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

public class SettingsTest {
  @Rule public final TemporaryFolder folder = new TemporaryFolder();

  @Test
  public void reads() throws IOException {
    Path file = Files.write(folder.newFile().toPath(), new byte[] {7});
    assertEquals(7, Settings.first(file));
  }
}
