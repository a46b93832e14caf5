package example;

import static org.mockito.Mockito.verify;

import dev.swaprace.junit.Raced;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.mockito.Mock;
import org.mockito.junit.jupiter.MockitoExtension;

@ExtendWith(MockitoExtension.class)
class MockTest {
  @TempDir Path directory;
  @Mock Consumer<String> listener;
  private Store store;

  @BeforeEach
  void setUp() throws IOException {
    Files.writeString(directory.resolve("a"), "old");
    store = new Store(directory, listener);
  }

  @Raced
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void saves(boolean safely) throws IOException {
    store.save("a", safely ? LinkOption.NOFOLLOW_LINKS : StandardOpenOption.WRITE);
    verify(listener).accept("a");
  }
}
