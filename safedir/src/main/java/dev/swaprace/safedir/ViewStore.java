package dev.swaprace.safedir;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.nio.file.attribute.BasicFileAttributeView;
import java.nio.file.attribute.DosFileAttributeView;
import java.nio.file.attribute.FileAttributeView;
import java.nio.file.attribute.FileOwnerAttributeView;
import java.nio.file.attribute.FileStoreAttributeView;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.UserDefinedFileAttributeView;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Describe the mount that holds a file of the view. The JDK's own way goes by path. */
final class ViewStore extends FileStore {
  private final Place place;

  /** The fields of its line in mountinfo. */
  private final List<String> mount;

  ViewStore(Place place) throws IOException {
    this.place = place;
    String id =
        place.inspect(true, file -> line("/proc/self/fdinfo/" + file.number, "mnt_id:").get(1));
    mount = line("/proc/self/mountinfo", id + " ");
  }

  private static List<String> line(String file, String start) throws IOException {
    for (String line : Files.readAllLines(Paths.get(file), ISO_8859_1)) {
      if (line.startsWith(start)) {
        return Arrays.asList(line.split("\\s+"));
      }
    }
    throw new IOException("Mount point not found");
  }

  @Override
  public String type() {
    return mount.get(mount.indexOf("-") + 1);
  }

  @Override
  public String name() {
    return RawNames.text(mount.get(mount.indexOf("-") + 2));
  }

  @Override
  public boolean isReadOnly() {
    return mount.get(5).startsWith("ro");
  }

  @Override
  public long getTotalSpace() throws IOException {
    return place.inspect(true, file -> file.handle().toFile().getTotalSpace());
  }

  @Override
  public long getUsableSpace() throws IOException {
    return place.inspect(true, file -> file.handle().toFile().getUsableSpace());
  }

  @Override
  public long getUnallocatedSpace() throws IOException {
    return place.inspect(true, file -> file.handle().toFile().getFreeSpace());
  }

  @SuppressWarnings("MissingOverride") // It overrides a method of Java 10.
  public long getBlockSize() throws IOException {
    return place.inspect(true, file -> file.status().blockSize());
  }

  @Override
  public boolean supportsFileAttributeView(Class<? extends FileAttributeView> type) {
    return type == BasicFileAttributeView.class
        || type == PosixFileAttributeView.class
        || type == FileOwnerAttributeView.class
        || ((type == DosFileAttributeView.class || type == UserDefinedFileAttributeView.class)
            && hasExtendedAttributes());
  }

  @Override
  public boolean supportsFileAttributeView(String name) {
    return Arrays.asList("basic", "posix", "unix", "owner").contains(name)
        || ((name.equals("dos") || name.equals("user")) && hasExtendedAttributes());
  }

  private boolean hasExtendedAttributes() {
    try {
      Attributes.read(place, "user:*");
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  @Override
  public <V extends FileStoreAttributeView> @Nullable V getFileStoreAttributeView(Class<V> type) {
    return null;
  }

  @Override
  public Object getAttribute(String name) throws IOException {
    switch (name) {
      case "totalSpace":
        return getTotalSpace();
      case "usableSpace":
        return getUsableSpace();
      case "unallocatedSpace":
        return getUnallocatedSpace();
      default:
        throw new UnsupportedOperationException("'" + name + "' not recognized");
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ViewStore && ((ViewStore) other).mount.get(0).equals(mount.get(0));
  }

  @Override
  public int hashCode() {
    return mount.get(0).hashCode();
  }

  @Override
  public String toString() {
    return RawNames.text(mount.get(4)) + " (" + name() + ")";
  }
}
