package dev.swaprace.safedir;

import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.DosFileAttributes;
import java.nio.file.attribute.FileAttributeView;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Read and set attributes. The JDK does the work, on the handle of a descriptor, so the values and
 * the views are its own. Times are set here, since for that it opens the file, which a FIFO blocks.
 */
final class Attributes implements InvocationHandler {
  private static final Pattern TIME =
      Pattern.compile("(?:(?:basic|posix|unix|dos):)?(lastModified|lastAccess|creation)Time");

  private final Place place;
  private final Class<? extends FileAttributeView> type;
  private final String view;
  private final boolean follow;

  private Attributes(
      Place place, Class<? extends FileAttributeView> type, String view, boolean follow) {
    this.place = place;
    this.type = type;
    this.view = view;
    this.follow = follow;
  }

  static <V extends FileAttributeView> @Nullable V view(
      Place place, Class<V> type, LinkOption... options) {
    V sample = Files.getFileAttributeView(Paths.get(Descriptor.PROC), type);
    return sample == null
        ? null
        : type.cast(
            Proxy.newProxyInstance(
                Attributes.class.getClassLoader(),
                new Class<?>[] {type},
                new Attributes(place, type, sample.name(), Place.follows(options))));
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, @Nullable Object[] arguments)
      throws IOException {
    switch (method.getName()) {
      case "name":
        return view;
      case "toString":
        return view + " attributes of " + place.path;
      case "hashCode":
        return System.identityHashCode(proxy);
      case "equals":
        return proxy == arguments[0];
      case "setTimes":
        setTimes(place, follow, (FileTime) arguments[0], (FileTime) arguments[1]);
        return null;
      case "readAttributes":
      case "getOwner":
        return place.inspect(follow, file -> call(file, method, arguments)).orElse(null);
      default:
        return place.with(follow, file -> call(file, method, arguments)).orElse(null);
    }
  }

  private Optional<Object> call(Descriptor file, Method method, @Nullable Object[] arguments)
      throws IOException, Errno {
    Path handle = handle(file, view + ":" + method.getName());
    try {
      return Optional.ofNullable(
          method.invoke(Files.getFileAttributeView(handle, type), arguments));
    } catch (InvocationTargetException e) {
      if (e.getCause() instanceof IOException) {
        throw (IOException) e.getCause();
      }
      throw e.getCause() instanceof RuntimeException
          ? (RuntimeException) e.getCause()
          : new IllegalStateException(e);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Refuse what the JDK would do by opening a special file, and the mode of a link. */
  private static Path handle(Descriptor file, String attribute) throws Errno {
    if (attribute.startsWith("user:") || attribute.startsWith("dos:")) {
      file.status().requireOrdinary();
    } else if (attribute.endsWith(":setPermissions") && file.status().isLink()) {
      throw Resolver.linkRefused();
    }
    return file.handle();
  }

  static <A extends BasicFileAttributes> A read(Place place, Class<A> type, LinkOption... options)
      throws IOException {
    String view = type == DosFileAttributes.class ? "dos:" : "";
    return place.inspect(
        Place.follows(options), file -> Files.readAttributes(handle(file, view), type));
  }

  static Map<String, Object> read(Place place, String names, LinkOption... options)
      throws IOException {
    return place.inspect(
        Place.follows(options), file -> Files.readAttributes(handle(file, names), names));
  }

  static void set(Place place, String name, Object value, LinkOption... options)
      throws IOException {
    Matcher time = TIME.matcher(name);
    if (time.matches()) {
      setTimes(
          place,
          Place.follows(options),
          time.group(1).equals("lastModified") ? (FileTime) value : null,
          time.group(1).equals("lastAccess") ? (FileTime) value : null);
    } else {
      String use = name.matches("(posix|unix):(permissions|mode)") ? ":setPermissions" : name;
      place.with(
          Place.follows(options), file -> Files.setAttribute(handle(file, use), name, value));
    }
  }

  private static void setTimes(
      Place place, boolean follow, @Nullable FileTime modified, @Nullable FileTime accessed)
      throws IOException {
    if (modified != null || accessed != null) {
      place.with(
          follow,
          file -> {
            file.setTimes(
                accessed == null ? null : accessed.toInstant(),
                modified == null ? null : modified.toInstant());
            return file;
          });
    }
  }
}
