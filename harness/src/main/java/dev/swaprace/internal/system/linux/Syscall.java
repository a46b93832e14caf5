package dev.swaprace.internal.system.linux;

/** Number the system calls that Swaprace itself makes, on x86_64 and on aarch64. */
public enum Syscall {
  READ(0, 63),
  WRITE(1, 64),
  CLOSE(3, 57),
  LSEEK(8, 62),
  IOCTL(16, 29),
  SCHED_YIELD(24, 124),
  SENDFILE(40, 71),
  GETSOCKOPT(55, 209),
  WAIT4(61, 260),
  KILL(62, 129),
  FCNTL(72, 25),
  FLOCK(73, 32),
  FCHMOD(91, 52),
  PTRACE(101, 117),
  GETEUID(107, 175),
  STATFS(137, 43),
  PRCTL(157, 167),
  GETTID(186, 178),
  GETDENTS(217, 61),
  WAITID(247, 95),
  INOTIFY_ADD(254, 27),
  INOTIFY_REMOVE(255, 28),
  OPENAT(257, 56),
  MKDIRAT(258, 34),
  MKNODAT(259, 33),
  FCHOWNAT(260, 54),
  FSTATAT(262, 79),
  UNLINKAT(263, 35),
  LINKAT(265, 37),
  SYMLINKAT(266, 36),
  READLINKAT(267, 78),
  FCHMODAT(268, 53),
  FACCESSAT(269, 48),
  PPOLL(271, 73),
  UTIMENSAT(280, 88),
  PIPE(293, 59),
  INOTIFY_INIT(294, 26),
  RENAMEAT2(316, 276),
  SECCOMP(317, 277),
  MEMFD_CREATE(319, 279),
  STATX(332, 291),
  PIDFD_OPEN(434, 434),
  CLOSE_RANGE(436, 436),
  OPENAT2(437, 437),
  PIDFD_GETFD(438, 438),
  LANDLOCK_CREATE(444, 444),
  LANDLOCK_ADD(445, 445),
  LANDLOCK_RESTRICT(446, 446);

  private final int number;

  Syscall(int x86, int arm) {
    number = Arch.CURRENT.pick(x86, arm);
  }

  /** Make the call, again if a signal interrupts it, and return its result or the negated errno. */
  public long call(long a, long b, long c, long d, long e) {
    long result;
    do {
      result = Native.syscall(number, a, b, c, d, e);
    } while (result == -4 && this != CLOSE);
    return result;
  }

  public long call(long a, long b, long c) {
    return call(a, b, c, 0, 0);
  }

  public long call(long a) {
    return call(a, 0, 0, 0, 0);
  }
}
