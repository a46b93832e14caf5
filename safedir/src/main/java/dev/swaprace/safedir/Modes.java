package dev.swaprace.safedir;

import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermission;
import java.util.Set;

/** Work out the mode of a new file or directory. */
final class Modes {
  private static final int LEAST_RANDOM_DIGITS = 10;

  private Modes() {}

  /** Take the usual mode, before the umask, unless the attributes give one. */
  static int initial(ViewPath path, int usual, FileAttribute<?>... attributes) {
    int mode = attributes.length == 0 && isTemporary(path.raw()) ? usual & 0700 : usual;
    for (FileAttribute<?> attribute : attributes) {
      String name = attribute.name();
      if (!name.equals("posix:permissions") && !name.equals("unix:permissions")) {
        throw new UnsupportedOperationException(
            "'" + name + "' not supported as initial attribute");
      }
      mode = 0;
      for (Object permission : (Set<?>) attribute.value()) {
        mode |= bit((PosixFilePermission) permission);
      }
    }
    return mode;
  }

  @SuppressWarnings("EnumOrdinal") // The JDK declares them in the order of their bits.
  private static int bit(PosixFilePermission permission) {
    return 0400 >> permission.ordinal();
  }

  /**
   * The JDK makes temp files private on its own file system alone, and tells no other that it is
   * making one. The stack does. It is read only for a name with a long number, as those have.
   */
  private static boolean isTemporary(String path) {
    int digits = 0;
    for (int i = path.lastIndexOf('/') + 1;
        i < path.length() && digits < LEAST_RANDOM_DIGITS;
        i++) {
      digits = Character.isDigit(path.charAt(i)) ? digits + 1 : 0;
    }
    return digits == LEAST_RANDOM_DIGITS && Caller.TEMP_FILES.isCalling();
  }
}
