package dev.swaprace.safedir;

import java.lang.reflect.Method;
import java.util.Iterator;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tell which of the JDK's helpers is calling the view. They tell a file system in no other way. */
enum Caller {
  /** Makes temp files and directories. */
  TEMP_FILES("TempFileHelper"),
  /** Copies and moves between two file systems, in steps that each show one of the two paths. */
  TWO_FILE_SYSTEMS("CopyMoveHelper");

  private static final String PACKAGE = "java.nio.file.";
  private static final @Nullable Walker WALKER = Walker.find();

  private final String className;

  Caller(String simpleName) {
    className = PACKAGE + simpleName;
  }

  boolean isCalling() {
    return WALKER != null
        ? WALKER.walk(this)
        : isNearest(
            Stream.of(new Throwable().getStackTrace()).map(StackTraceElement::getClassName));
  }

  /**
   * Look only at the nearest run of the JDK's frames. A helper further up is at work on another
   * file system, such as a zip file that lies in the view.
   */
  private boolean isNearest(Stream<String> classNames) {
    boolean reached = false;
    for (Iterator<String> names = classNames.iterator(); names.hasNext(); ) {
      String name = names.next();
      if (name.equals(className)) {
        return true;
      }
      if (name.startsWith(PACKAGE)) {
        reached = true;
      } else if (reached) {
        break;
      }
    }
    return false;
  }

  /** Use the StackWalker that Java 8 lacks. Its cost does not grow with the depth of the stack. */
  private static final class Walker {
    private final Object instance;
    private final Method walk;
    private final Method className;

    private Walker(Class<?> type) throws ReflectiveOperationException {
      instance = type.getMethod("getInstance").invoke(null);
      walk = type.getMethod("walk", Function.class);
      className = Class.forName(type.getName() + "$StackFrame").getMethod("getClassName");
    }

    static @Nullable Walker find() {
      try {
        return new Walker(Class.forName("java.lang.StackWalker"));
      } catch (ReflectiveOperationException onJava8) {
        return null;
      }
    }

    boolean walk(Caller caller) {
      Function<Stream<?>, Boolean> look =
          frames -> caller.isNearest(frames.map(frame -> (String) call(className, frame)));
      return (Boolean) call(walk, instance, look);
    }

    private static Object call(Method method, Object on, Object... arguments) {
      try {
        return method.invoke(on, arguments);
      } catch (ReflectiveOperationException e) {
        throw new LinkageError("The stack cannot be read", e);
      }
    }
  }
}
