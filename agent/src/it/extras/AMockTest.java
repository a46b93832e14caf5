package example;

import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import java.io.File;
import java.io.FileOutputStream;
import org.junit.jupiter.api.Test;

/** Runs first, and has Mockito rewrite classes that the agent has hooked. */
class AMockTest {
  @Test
  void mocksTheFileClasses() throws Exception {
    File file = mock(File.class);
    when(file.exists()).thenReturn(true);
    mock(FileOutputStream.class).write(1);
    assertTrue(file.exists());
    assertTrue(new File("target/made").getAbsoluteFile().mkdir());
  }
}
