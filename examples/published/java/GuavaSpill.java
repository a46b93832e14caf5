import com.google.common.io.FileBackedOutputStream;
import java.io.IOException;

/** Spill a stream to a temp file, which others could read before Guava 32 (CVE-2023-2976). */
public class GuavaSpill {
  public static void main(String[] arguments) throws IOException {
    FileBackedOutputStream stream = new FileBackedOutputStream(0);
    stream.write(1);
    stream.reset();
  }
}
