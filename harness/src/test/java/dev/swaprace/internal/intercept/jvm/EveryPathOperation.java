package dev.swaprace.internal.intercept.jvm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.stream.Collectors.joining;

import dev.swaprace.internal.model.call.Flag;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.FileReader;
import java.io.FileWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.RandomAccessFile;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.FileChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.StandardWatchEventKinds;
import java.nio.file.WatchService;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.UserDefinedFileAttributeView;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import java.util.zip.ZipFile;
import net.bytebuddy.agent.ByteBuddyAgent;

/**
 * Call every public path operation of the JDK, found by reflection, and print what the interceptor
 * saw of each.
 */
final class EveryPathOperation {
  static final String MARK = "/swaprace-mark/";

  private interface Use {
    Object on(Path subject) throws Throwable;
  }

  private static final List<String> SEEN = new CopyOnWriteArrayList<>();
  private static int cases;

  private EveryPathOperation() {}

  public static void main(String[] arguments) throws Exception {
    Path top = Path.of(arguments[0]);
    var unused =
        JvmInterceptor.install(ByteBuddyAgent::install)
            .listen(
                request -> {
                  if (request.paths().stream().anyMatch(path -> path.path().contains("case-"))) {
                    SEEN.add(
                        request.operation()
                            + ":"
                            + request.flags().stream().map(Flag::name).collect(joining("+")));
                  }
                  return 0;
                });
    Map<String, Use> uses = new TreeMap<>();
    for (Class<?> type :
        List.of(
            Files.class,
            File.class,
            Path.class,
            SecureDirectoryStream.class,
            java.nio.file.attribute.DosFileAttributeView.class,
            PosixFileAttributeView.class,
            UserDefinedFileAttributeView.class)) {
      for (Method method : type.getMethods()) {
        if (method.getDeclaringClass() != Object.class
            && !method.getName().equals("deleteOnExit")) {
          for (boolean follow : List.of(true, false)) {
            uses.put(
                type.getSimpleName() + "." + method.getName() + "/" + uses.size(),
                subject -> invoke(type, method, subject, follow));
          }
        }
      }
    }
    for (Class<?> type :
        List.of(
            FileInputStream.class,
            FileOutputStream.class,
            RandomAccessFile.class,
            ZipFile.class,
            JarFile.class,
            FileReader.class,
            FileWriter.class,
            PrintStream.class)) {
      for (Constructor<?> constructor : type.getConstructors()) {
        uses.put(
            type.getSimpleName() + ".new/" + uses.size(),
            subject ->
                constructor.newInstance(
                    values(constructor.getParameterTypes(), subject, true, true)));
      }
    }
    uses.put(
        "FileChannel.open/",
        subject ->
            FileChannel.open(
                subject,
                StandardOpenOption.WRITE,
                StandardOpenOption.CREATE,
                StandardOpenOption.DELETE_ON_CLOSE));
    uses.put("AsynchronousFileChannel.open/", subject -> AsynchronousFileChannel.open(subject));
    uses.put(
        "Files.copyAttributes/",
        subject ->
            Files.copy(
                subject,
                subject.resolveSibling("case-copy"),
                StandardCopyOption.COPY_ATTRIBUTES,
                NOFOLLOW_LINKS));
    uses.put("FileSystems.newFileSystem/", subject -> FileSystems.newFileSystem(subject));
    uses.put(
        "socket.bind/",
        subject ->
            ServerSocketChannel.open(StandardProtocolFamily.UNIX)
                .bind(UnixDomainSocketAddress.of(subject)));
    uses.put("socket.connect/", subject -> SocketChannel.open(UnixDomainSocketAddress.of(subject)));
    uses.put(
        "System.load/",
        subject -> {
          System.load(subject.toString());
          return null;
        });
    for (Map.Entry<String, Use> use : uses.entrySet()) {
      for (String kind : List.of("file", "directory", "link", "missing")) {
        run(top, use.getKey().replaceFirst("/.*", ""), kind, use.getValue());
      }
    }
    Runtime.getRuntime().halt(0);
  }

  private static void run(Path top, String name, String kind, Use use) throws IOException {
    Path home = Files.createDirectory(top.resolve("case-" + ++cases));
    Path subject = home.resolve("case-" + kind);
    switch (kind) {
      case "file" -> Files.writeString(subject, "text");
      case "directory" -> Files.createDirectory(subject);
      case "link" ->
          Files.createSymbolicLink(subject, Files.writeString(home.resolve("case-real"), "text"));
      default -> {}
    }
    SEEN.clear();
    var unused = new File(MARK + cases).exists();
    try {
      Object result = use.on(subject);
      if (result instanceof Stream<?> stream) {
        stream.forEach(Objects::requireNonNull);
      }
      if (result instanceof AutoCloseable closeable) {
        closeable.close();
      }
    } catch (Throwable refused) {
      // Most operations refuse most kinds of file. Their calls count all the same.
    }
    var unusedToo = new File(MARK + "0").exists();
    System.out.println(cases + " " + name + " " + String.join(" ", SEEN));
  }

  private static Object invoke(Class<?> type, Method method, Path subject, boolean follow)
      throws Exception {
    if (type == SecureDirectoryStream.class) {
      try (DirectoryStream<Path> stream = Files.newDirectoryStream(subject.getParent())) {
        Object[] values = values(method.getParameterTypes(), subject.getFileName(), follow, false);
        for (int i = 0; i < values.length; i++) {
          values[i] = method.getParameterTypes()[i] == type ? stream : values[i];
        }
        Object result = method.invoke(stream, values);
        if (result instanceof PosixFileAttributeView view) {
          view.setPermissions(view.readAttributes().permissions());
        }
        return result;
      }
    }
    Object receiver =
        type == File.class
            ? subject.toFile()
            : type == Path.class
                ? subject
                : type == Files.class
                    ? null
                    : Files.getFileAttributeView(
                        subject,
                        type.asSubclass(java.nio.file.attribute.FileAttributeView.class),
                        options(follow));
    Object[] values = values(method.getParameterTypes(), subject, follow, false);
    if (method.getName().startsWith("createTemp")) {
      // Only the forms that name a directory stay in the test's own.
      if (Arrays.stream(values)
          .noneMatch(value -> value instanceof Path || value instanceof File)) {
        return null;
      }
    } else if (method.getName().endsWith("etAttribute")
        || method.getName().equals("readAttributes")) {
      for (int i = 0; i < values.length; i++) {
        Class<?> parameter = method.getParameterTypes()[i];
        values[i] =
            parameter == String.class
                ? "unix:mode"
                : parameter == Object.class
                    ? (Object) 0600
                    : parameter == Class.class ? PosixFileAttributes.class : values[i];
      }
    }
    return method.invoke(receiver, values);
  }

  private static LinkOption[] options(boolean follow) {
    return follow ? new LinkOption[0] : new LinkOption[] {NOFOLLOW_LINKS};
  }

  private static Object[] values(
      Class<?>[] types, Path subject, boolean follow, boolean stringIsPath) throws Exception {
    Object[] values = new Object[types.length];
    Path next = subject;
    for (int i = 0; i < types.length; i++) {
      Class<?> type = types[i];
      if (type == Path.class
          || type == Object.class
          || type == File.class
          || (type == String.class && stringIsPath && i == 0)) {
        values[i] =
            type == File.class ? next.toFile() : type == String.class ? next.toString() : next;
        next = subject.resolveSibling("case-second");
      } else if (type.isArray() && type.getComponentType().isInstance(NOFOLLOW_LINKS)) {
        values[i] = options(follow);
      } else if (type == java.nio.file.WatchEvent.Kind[].class) {
        values[i] = new java.nio.file.WatchEvent.Kind<?>[] {StandardWatchEventKinds.ENTRY_CREATE};
      } else if (type.isArray()) {
        values[i] = java.lang.reflect.Array.newInstance(type.getComponentType(), 0);
      } else {
        values[i] = value(type, stringIsPath);
      }
    }
    return values;
  }

  private static WatchService watcher;

  private static Object value(Class<?> type, boolean inConstructor) throws Exception {
    watcher = watcher == null ? FileSystems.getDefault().newWatchService() : watcher;
    Path self = Path.of("/proc/self/status");
    return switch (type.getSimpleName()) {
      case "String", "CharSequence" -> inConstructor ? "rw" : "name";
      case "boolean" -> true;
      case "int" -> 1;
      case "long" -> 1000L;
      case "Set", "Iterable" -> Set.of();
      case "Charset" -> UTF_8;
      case "FileTime" -> FileTime.fromMillis(1000);
      case "Class" -> PosixFileAttributeView.class;
      case "ByteBuffer" -> ByteBuffer.allocate(4);
      case "InputStream" -> InputStream.nullInputStream();
      case "OutputStream" -> OutputStream.nullOutputStream();
      case "WatchService" -> watcher;
      case "UserPrincipal" -> Files.getOwner(self);
      case "GroupPrincipal" -> Files.readAttributes(self, PosixFileAttributes.class).group();
      case "FileVisitor" -> new java.nio.file.SimpleFileVisitor<Path>() {};
      case "BiPredicate" -> (java.util.function.BiPredicate<Object, Object>) (a, b) -> true;
      case "Filter" -> (DirectoryStream.Filter<Object>) entry -> true;
      default -> null;
    };
  }
}
