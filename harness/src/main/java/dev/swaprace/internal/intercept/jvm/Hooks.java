package dev.swaprace.internal.intercept.jvm;

import static dev.swaprace.internal.model.call.Flag.CREATE;
import static dev.swaprace.internal.model.call.Flag.WRITE;
import static java.util.Map.entry;

import dev.swaprace.internal.model.call.Flag;
import dev.swaprace.internal.model.call.PathCalls;
import dev.swaprace.internal.model.call.Signature;
import dev.swaprace.model.Operation;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * List the places where the JDK and JNR hand a path to the system. A hook is named "owner.method".
 */
final class Hooks {
  static final String DISPATCHER = "sun/nio/fs/UnixNativeDispatcher";
  static final String FILE_SYSTEM = "java/io/FileSystem";
  static final String JNR = "jnr";

  /** C's {@code syscall}, whose first argument says which signature the rest have. */
  static final String SYSCALL = JNR + ".syscall";

  /**
   * The classes whose calls of {@code java.io.FileSystem} are redirected, since its methods are
   * native.
   */
  static final List<String> FILE_CLASSES = List.of("java/io/File", "java/io/File$TempDirectory");

  /** The methods of those two owners that take a path or a name, but make no path call. */
  static final Set<String> HARMLESS =
      Set.of(
          "copyToNativeBuffer",
          "fgetxattr",
          "fsetxattr",
          "fremovexattr",
          "normalize",
          "prefixLength",
          "resolve",
          "fromURIPath",
          "isAbsolute",
          "isInvalid",
          "compare",
          "hashCode");

  /**
   * The dispatcher's wrappers that differ from the C function of their name, and {@code
   * java.io.FileSystem}.
   */
  private static final Map<String, Signature> WRAPPERS =
      Map.ofEntries(
          entry(DISPATCHER + ".stat2", Signature.of(Operation.STAT, "p")),
          entry(DISPATCHER + ".exists", Signature.of(Operation.ACCESS, "p")),
          entry(DISPATCHER + ".fstatat", Signature.of(Operation.STAT, "dpa")),
          entry(DISPATCHER + ".utimensat", Signature.of(Operation.UTIMES, "dp--a")),
          entry(FILE_SYSTEM + ".canonicalize", Signature.of(Operation.REALPATH, "-p")),
          entry(FILE_SYSTEM + ".getBooleanAttributes", Signature.of(Operation.STAT, "-p")),
          entry(FILE_SYSTEM + ".hasBooleanAttributes", Signature.of(Operation.STAT, "-p")),
          entry(FILE_SYSTEM + ".getLastModifiedTime", Signature.of(Operation.STAT, "-p")),
          entry(FILE_SYSTEM + ".getLength", Signature.of(Operation.STAT, "-p")),
          entry(FILE_SYSTEM + ".checkAccess", Signature.of(Operation.ACCESS, "-pm")),
          entry(FILE_SYSTEM + ".setPermission", Signature.of(Operation.CHMOD, "-p")),
          entry(FILE_SYSTEM + ".setReadOnly", Signature.of(Operation.CHMOD, "-p")),
          entry(FILE_SYSTEM + ".setLastModifiedTime", Signature.of(Operation.UTIMES, "-p")),
          entry(
              FILE_SYSTEM + ".createFileExclusively",
              Signature.of(Operation.OPEN, "-p", WRITE, CREATE, Flag.EXCLUSIVE)),
          entry(FILE_SYSTEM + ".delete", Signature.of(Operation.UNLINK, "-p", Flag.EITHER)),
          entry(FILE_SYSTEM + ".list", Signature.of(Operation.OPEN, "-p", Flag.DIRECTORY)),
          entry(FILE_SYSTEM + ".createDirectory", Signature.of(Operation.MKDIR, "-p")),
          entry(FILE_SYSTEM + ".rename", Signature.of(Operation.RENAME, "-pp")),
          entry(FILE_SYSTEM + ".getSpace", Signature.of(Operation.STATFS, "-p")),
          entry(FILE_SYSTEM + ".getNameMax", Signature.of(Operation.STATFS, "-p")));

  /**
   * Hold a single method that must exist, by the start of its descriptor. An event has no
   * signature.
   */
  record Single(
      String owner,
      String method,
      String descriptor,
      @Nullable Signature signature,
      JvmListener.@Nullable Event event) {
    String hook() {
      return owner + "." + method;
    }
  }

  private static final String VIRTUAL_THREAD = "java/lang/VirtualThread";
  private static final String STRING = "(Ljava/lang/String;";
  private static final String SOCKET = "(Ljava/io/FileDescriptor;Ljava/nio/file/Path;";

  static final List<Single> SINGLES =
      Stream.of(
              call("java/io/FileInputStream", "open", STRING, Operation.OPEN, "p"),
              call(
                  "java/io/FileOutputStream",
                  "open",
                  STRING,
                  Operation.OPEN,
                  "pb",
                  WRITE,
                  Flag.WRITE_ONLY,
                  CREATE),
              call("java/io/RandomAccessFile", "open", STRING, Operation.OPEN, "pr"),
              call(
                  "sun/nio/fs/LinuxWatchService",
                  "register",
                  "(Ljava/nio/file/Path;",
                  Operation.WATCH,
                  "p"),
              call("sun/nio/ch/UnixDomainSockets", "bind", SOCKET, Operation.BIND, "-p"),
              call("sun/nio/ch/UnixDomainSockets", "connect", SOCKET, Operation.CONNECT, "-p"),
              call(
                  "jdk/internal/loader/NativeLibraries",
                  "loadLibrary",
                  "(Ljava/lang/Class;Ljava/lang/String;Z",
                  Operation.OPEN,
                  "-p"),
              event("java/lang/ProcessImpl", "start", JvmListener.Event.STARTS_PROCESS),
              event("java/lang/Runtime", "exit", JvmListener.Event.EXITS),
              event("java/lang/Runtime", "halt", JvmListener.Event.EXITS),
              event("java/lang/Runtime", "addShutdownHook", JvmListener.Event.ADDS_SHUTDOWN_HOOK),
              event("java/io/File", "deleteOnExit", JvmListener.Event.DELETES_ON_EXIT),
              new Single(
                  VIRTUAL_THREAD,
                  "start",
                  "(Ljdk/internal/vm/ThreadContainer;",
                  null,
                  JvmListener.Event.STARTS_VIRTUAL_THREAD))
          .filter(
              single -> Runtime.version().feature() >= 19 || !single.owner().equals(VIRTUAL_THREAD))
          .toList();

  private static final Set<String> C_PROCESS_STARTS =
      Set.of(
          "posix_spawn",
          "posix_spawnp",
          "system",
          "popen",
          "fork",
          "vfork",
          "execv",
          "execve",
          "execvp");

  private Hooks() {}

  private static Single call(
      String owner,
      String method,
      String descriptor,
      Operation operation,
      String layout,
      Flag... fixed) {
    return new Single(owner, method, descriptor, Signature.of(operation, layout, fixed), null);
  }

  private static Single event(String owner, String method, JvmListener.Event event) {
    return new Single(owner, method, "(", null, event);
  }

  static @Nullable Signature signature(String hook) {
    for (Single single : SINGLES) {
      if (single.hook().equals(hook)) {
        return single.signature();
      }
    }
    Signature signature = WRAPPERS.get(hook);
    return signature != null || hook.startsWith(FILE_SYSTEM)
        ? signature
        : PathCalls.function(method(hook));
  }

  static JvmListener.@Nullable Event eventOf(String hook) {
    for (Single single : SINGLES) {
      if (single.hook().equals(hook)) {
        return single.event();
      }
    }
    return hook.startsWith(JNR) && C_PROCESS_STARTS.contains(method(hook))
        ? JvmListener.Event.STARTS_PROCESS
        : null;
  }

  static String method(String hook) {
    return hook.substring(hook.indexOf('.') + 1);
  }
}
