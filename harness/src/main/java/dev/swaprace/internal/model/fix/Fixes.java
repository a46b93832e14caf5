package dev.swaprace.internal.model.fix;

import java.util.List;

/** Say how to fix a finding, in the target's language. */
public final class Fixes {
  /** What ends a fix in Java. A fix's lines after the first are code. */
  public static final String OR_SAFEDIR =
      """
      ; or let dev.swaprace.safedir.SafeDir do so
      try (SafeDir safe = SafeDir.open(root)) {
        Path confined = safe.asPath();
        // Use confined in place of root, with the same calls of Files.
      }\
      """;

  private Fixes() {}

  public static String words(String fix) {
    return fix.lines().findFirst().orElse("");
  }

  public static List<String> code(String fix) {
    return fix.lines().skip(1).toList();
  }

  /**
   * Give the fix for a call that can be redirected, through its last component or through a
   * directory.
   */
  public static String redirected(Language language, boolean throughLeaf) {
    return switch (language) {
      case JAVA ->
          (throughLeaf
                  ? "open with NOFOLLOW_LINKS, or create with CREATE_NEW, and work on that handle"
                  : "open each directory once with NOFOLLOW_LINKS, then work through that"
                      + " SecureDirectoryStream")
              + OR_SAFEDIR;
      case PYTHON ->
          throughLeaf
              ? "use os.open with O_NOFOLLOW, or O_EXCL to create, and work on that descriptor"
              : "open each directory once with O_DIRECTORY | O_NOFOLLOW, then pass bare names with"
                  + " dir_fd";
      case NODE ->
          throughLeaf
              ? "open with fs.constants.O_NOFOLLOW, or the wx flag to create, and work on that"
                  + " descriptor"
              : "open each directory once with O_DIRECTORY | O_NOFOLLOW, then name its children"
                  + " /proc/self/fd/<fd>/<name>";
      case GO -> "open the root once with os.OpenRoot, and do every operation through that os.Root";
      case RUST ->
          throughLeaf
              ? "open with OpenOptions and custom_flags(libc::O_NOFOLLOW), or create_new(true) to"
                  + " create, and work on that File"
              : "open the root once as a cap_std::fs::Dir and work through it; or use"
                  + " rustix::fs::openat with OFlags::DIRECTORY | OFlags::NOFOLLOW and bare"
                  + " names";
      // bash's own pwd -P looks the name up again.
      case SHELL ->
          "cd -P into the directory, check it with env pwd -P, and use bare names; write to a"
              + " mktemp file and mv -T it into place";
      case C ->
          throughLeaf
              ? "open with O_NOFOLLOW, or O_EXCL to create, and work on that descriptor"
              : "open each directory once with O_DIRECTORY | O_NOFOLLOW, then use the *at calls"
                  + " with bare names";
    };
  }

  /** Give the fix for a name from the input that leads out of the root. */
  public static String hostileName(Language language) {
    return "refuse a name that is absolute or holds .., compare paths by component and never as"
        + " text, and "
        + redirected(language, false);
  }
}
