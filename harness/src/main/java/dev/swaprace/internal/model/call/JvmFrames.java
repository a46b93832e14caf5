package dev.swaprace.internal.model.call;

import java.util.List;

/** Say whose a JVM's frames are, by the names of their classes. */
public final class JvmFrames {
  private static final List<String> STANDARD =
      List.of(
          "kotlin.",
          "kotlinx.",
          "scala.",
          "groovy.",
          "org.codehaus.groovy.",
          "dev.swaprace.safedir.",
          "dev.swaprace.junit.Swaprace",
          "dev.swaprace.Sandbox");
  private static final List<String> GENERATED =
      List.of("$$Lambda", "CGLIB$$", "$MockitoMock$", "$ByteBuddy$", "$Proxy");

  private JvmFrames() {}

  /**
   * Mark a frame of a language's library, or of a generated class, whose name changes from run to
   * run.
   */
  public static Frame marked(Frame frame) {
    for (String prefix : STANDARD) {
      if (frame.className().startsWith(prefix)) {
        return frame.ownedBy(Frame.Owner.STANDARD);
      }
    }
    for (String mark : GENERATED) {
      if (frame.className().contains(mark)) {
        return frame.ownedBy(Frame.Owner.STANDARD);
      }
    }
    return frame;
  }

  /**
   * Say whether a stack ends at a class: chance decides whether its tasks run on top of their
   * caller, or on another thread.
   */
  public static boolean endsAt(String className) {
    return className.startsWith("java.util.concurrent.ForkJoin")
        || className.startsWith("java.util.concurrent.CompletableFuture");
  }

  /**
   * Take the organisation of the outermost frame for the user's, and mark the others as libraries.
   */
  public static List<Frame> withLibraries(List<Frame> frames) {
    String users = frames.isEmpty() ? "" : organisation(frames.get(frames.size() - 1));
    return frames.stream()
        .map(
            frame ->
                frame.owner() == null && !organisation(frame).equals(users)
                    ? frame.ownedBy(Frame.Owner.LIBRARY)
                    : frame)
        .toList();
  }

  private static String organisation(Frame frame) {
    String name = frame.className();
    int first = name.indexOf('.');
    int second = name.indexOf('.', first + 1);
    return name.substring(0, Math.max(0, first > 3 || second < 0 ? first : second));
  }
}
