package dev.swaprace.oracle;

/**
 * One act of the brute-force attacker, on either kernel.
 *
 * @param call how many of the program's calls come before it
 * @param directory the real path of the entry's directory at that moment
 * @param detail a link's text, or a mode
 */
record Trick(int call, String directory, String name, Type type, String detail) {
  static final String CHANGED = "changed";
  static final int ALWAYS = -1;

  enum Type {
    LINK,
    CHAINED_LINK,
    OWN_DIRECTORY,
    OWN_FILE,
    REMOVE,
    RESTORE,
    EXDEV,
    /** The smallest change to the trusted file. */
    APPEND
  }

  boolean isLink() {
    return type == Type.LINK || type == Type.CHAINED_LINK;
  }

  boolean isOwn() {
    return type == Type.OWN_DIRECTORY || type == Type.OWN_FILE;
  }

  boolean replaces(Trick other) {
    return call == other.call && directory.equals(other.directory) && name.equals(other.name);
  }

  /** Two places that lie on different file systems do so whichever call finds it. */
  Trick lasting() {
    return type == Type.EXDEV ? new Trick(ALWAYS, directory, name, type, detail) : this;
  }

  /** Say whether a link at {@code f} leads to a file or to a directory, if it leads to either. */
  Kernel.Type decoyType() {
    if (!isLink() || !name.equals("f")) {
      return null;
    }
    return detail.matches(".*/(directory|full)/f")
        ? Kernel.Type.DIRECTORY
        : detail.matches(".*/(file|far)/f") ? Kernel.Type.FILE : null;
  }

  Trick planted(String in) {
    return new Trick(0, in, name, type, detail);
  }

  /** Where a trick has moved in time, its directory may be a link to the victim's files by now. */
  boolean fits(Kernel kernel) {
    return type == Type.EXDEV
        || !exists(kernel, directory)
        || kernel.stat(Kernel.NO_DIRECTORY, directory, false).type() == Kernel.Type.DIRECTORY;
  }

  /** Play it. What the name held is set aside in the same directory, once. */
  void play(Kernel kernel) {
    String path = directory + "/" + name;
    String aside = path + ".real";
    if (type == Type.EXDEV || !fits(kernel)) {
      return;
    }
    // An attacker who comes first makes the directory too.
    if (!exists(kernel, directory)) {
      kernel.mkdir(Kernel.NO_DIRECTORY, directory, 0755);
    }
    if (exists(kernel, path + ".hop")) {
      kernel.unlink(Kernel.NO_DIRECTORY, path + ".hop");
    }
    if (exists(kernel, path)) {
      String place = type == Type.RESTORE || exists(kernel, aside) ? path + ".old" : aside;
      while (!place.equals(aside) && exists(kernel, place)) {
        place += "er";
      }
      if (!place.equals(aside)
          && kernel.stat(Kernel.NO_DIRECTORY, path, false).type() == Kernel.Type.LINK) {
        kernel.unlink(Kernel.NO_DIRECTORY, path);
      } else {
        kernel.rename(Kernel.NO_DIRECTORY, path, Kernel.NO_DIRECTORY, place);
      }
    }
    switch (type) {
      case LINK -> kernel.symlink(detail, path);
      case CHAINED_LINK -> {
        kernel.symlink(detail, path + ".hop");
        kernel.symlink(name + ".hop", path);
      }
      case OWN_DIRECTORY, OWN_FILE -> {
        if (type == Type.OWN_FILE) {
          kernel.writeFile(path, CHANGED, 0600);
        } else {
          kernel.mkdir(Kernel.NO_DIRECTORY, path, 0700);
        }
        kernel.chmod(Kernel.NO_DIRECTORY, path, Integer.parseInt(detail, 8));
      }
      case APPEND -> kernel.writeFile(path, Execution.TRUSTED + "\n", 0600);
      case RESTORE -> kernel.rename(Kernel.NO_DIRECTORY, aside, Kernel.NO_DIRECTORY, path);
      default -> {}
    }
  }

  private static boolean exists(Kernel kernel, String path) {
    try {
      return kernel.stat(Kernel.NO_DIRECTORY, path, false) != null;
    } catch (Kernel.Failure missing) {
      return false;
    }
  }
}
