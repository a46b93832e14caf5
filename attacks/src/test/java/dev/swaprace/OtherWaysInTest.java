package dev.swaprace;

import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.report.ScenarioReport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Races that lie behind a branch or a call which the plainest attack misses, and safe code that
 * looks like them.
 */
@Tag("slow")
class OtherWaysInTest {
  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          a mapping under O_NOATIME | read | import mmap; d = pin(); need(stat.S_ISREG(os.lstat('f', dir_fd=d).st_mode))~mmap.mmap(os.open('f', os.O_NOATIME + os.O_NONBLOCK, dir_fd=d), 0, prot=mmap.PROT_READ)[0]
          O_NOATIME with a check of the descriptor | | import mmap; d = pin(); s = os.lstat('f', dir_fd=d); f = os.open('f', os.O_NOATIME + os.O_NONBLOCK, dir_fd=d)~need(os.path.samestat(s, os.fstat(f))); mmap.mmap(f, 0, prot=mmap.PROT_READ)[0]
          a link that resolves inside | read | p = os.path.realpath(r + '/d'); need(p.startswith(r + '/')); os.listdir(os.open(p, D + N))
          a kind that a listing gave | read | d = pin()~for e in os.scandir(d):~  os.listdir(os.open(e.name, D, dir_fd=d)) if e.is_dir(follow_symlinks=False) else os.unlink(e.name, dir_fd=d)
          a kind that an error gave | read | d = pin()~try: os.unlink('f', dir_fd=d)~except IsADirectoryError: os.listdir(os.open('f', D, dir_fd=d))
          a directory that is not empty | read | d = pin(); os.mkdir('e', dir_fd=d)~try: os.rmdir('e', dir_fd=d)~except OSError as e: need(e.errno == errno.ENOTEMPTY); os.listdir(os.open('e', D, dir_fd=d))
          a file with two names | overwrite | d = pin()~if os.fstat(os.open('f', N + os.O_NONBLOCK, dir_fd=d)).st_nlink > 1: os.write(os.open('f', W, dir_fd=d), b'x')
          a pipe that is written in place | overwrite | d = pin()~if stat.S_ISFIFO(os.lstat('f', dir_fd=d).st_mode): os.write(os.open('f', W + os.O_NONBLOCK, dir_fd=d), b'x')~else: os.open('t', C + X, dir_fd=d); os.rename('t', 'f', src_dir_fd=d, dst_dir_fd=d)
          a file that is reused by its size | adopt | pin(); p = t + '/lib'~if not (os.path.lexists(p) and os.lstat(p).st_size == 3): os.write(os.open(p, W + C + X, 0o600), b'abc')~os.read(os.open(p, N + os.O_NONBLOCK), 9)
          a good copy in the place of a bad one | tamper | d = pin()~if fetch() != b'trusted': os.write(os.open('t', W + C + X, dir_fd=d), b'trusted'); os.rename('t', 'f', src_dir_fd=d, dst_dir_fd=d)~print(fetch())
          a check that turns away only a dangling link | publish | d = pin(); os.stat('f', dir_fd=d); os.rename('f', g + '/f', src_dir_fd=d)
          a check in a private directory | | d = pin(); need(stat.S_ISREG(os.lstat('f', dir_fd=d).st_mode)); make(g + '/q'); os.rename('f', g + '/q/f', src_dir_fd=d)~if stat.S_ISREG(os.lstat(g + '/q/f').st_mode): os.rename(g + '/q/f', g + '/f')
          no check in a private directory | publish | d = pin(); need(stat.S_ISREG(os.lstat('f', dir_fd=d).st_mode)); make(g + '/q'); os.rename('f', g + '/q/f', src_dir_fd=d)
          a directory that is taken over | | pin(); make(t + '/s'); d = os.open(t + '/s', D + N); os.fchown(d, os.geteuid(), -1); os.fchmod(d, 0o700); os.write(os.open('k', W + C + X, 0o600, dir_fd=d), b'k')
          a link that was there at the take-over | create overwrite adopt | pin(); make(t + '/s'); d = os.open(t + '/s', D + N); os.fchown(d, os.geteuid(), -1); os.fchmod(d, 0o700); os.fstat(d); os.write(os.open('k', W + C + os.O_TRUNC, 0o600, dir_fd=d), b'k')
          a take-over and a rename | | pin(); make(t + '/s'); d = os.open(t + '/s', D + N); os.fchown(d, os.geteuid(), -1); os.fchmod(d, 0o755); os.write(os.open('n', W + C + X, 0o600, dir_fd=d), b'k'); os.rename('n', 'k', src_dir_fd=d, dst_dir_fd=d)
          a marker that vouches for its neighbour | adopt | pin()~try: d = os.open(t + '/s', D + N); os.lstat('done', dir_fd=d)~except OSError: sys.exit(0)~os.read(os.open('lib', N + os.O_NONBLOCK, dir_fd=d), 9)
          a repair that removes the file first | tamper | d = pin()~if fetch() != b'trusted': f = os.open('.', os.O_TMPFILE + W, dir_fd=d); os.write(f, b'trusted'); os.unlink('f', dir_fd=d); os.link(f'/proc/self/fd/{f}', 'f', src_dir_fd=f, dst_dir_fd=d)~print(fetch())
          a repair on the descriptor | tamper | d = pin(); f = os.open('f', os.O_RDWR + N + os.O_NONBLOCK, dir_fd=d); need(os.fstat(f).st_nlink == 1)~if os.read(f, 99) != b'trusted': os.ftruncate(f, 0); os.pwrite(f, b'trusted', 0)~print(fetch())
          a mode that cannot be set on the link | publish | d = pin(); make(g + '/q'); need(stat.S_ISREG(os.lstat('f', dir_fd=d).st_mode)); os.rename('f', g + '/q/f', src_dir_fd=d)~try: os.chmod(g + '/q/f', 0o600, follow_symlinks=False)~except Exception: pass
          a check below a private directory | | d = pin(); need(stat.S_ISREG(os.lstat('f', dir_fd=d).st_mode)); make(g + '/q'); make(g + '/q/j', 0o755); os.rename('f', g + '/q/j/f', src_dir_fd=d)~if stat.S_ISREG(os.lstat(g + '/q/j/f').st_mode): os.rename(g + '/q/j/f', g + '/f')
          a relative link in a held directory | read | d = pin(); n = 'f'~if stat.S_ISLNK(os.lstat(n, dir_fd=d).st_mode): n = os.readlink(n, dir_fd=d); need(n[0] != '/' and '..' not in n)~fetch(n)
          a kind that a listing gave before a stat | read | d = pin()~for e in os.scandir(d):~  k = e.is_dir(follow_symlinks=False); os.lstat(e.name, dir_fd=d); os.listdir(os.open(e.name, D, dir_fd=d)) if k else os.unlink(e.name, dir_fd=d)
          a rename onto a full directory | read | d = pin(); os.mkdir('e', dir_fd=d)~try: os.rename('e', 'live', src_dir_fd=d, dst_dir_fd=d)~except OSError as e: need(e.errno == errno.ENOTEMPTY); os.listdir(os.open('live', D, dir_fd=d))
          a copy that parts two names | create overwrite | d = pin(); f = os.open('f', W + N + os.O_NONBLOCK, dir_fd=d); os.write(f, b'x')~if os.fstat(f).st_nlink > 1: os.write(os.open('new', W + C + os.O_TRUNC, dir_fd=d), b'x')
          a repair of a file that is removed at the end | tamper | d = pin()~if fetch() != b'trusted': os.unlink('f', dir_fd=d); os.write(os.open('f', W + C + X, dir_fd=d), b'trusted')~print(fetch()); os.unlink('f', dir_fd=d)
          a repair that is checked again | | d = pin(); n = 0~while n < 2:~  if fetch() == b'trusted': n += 1~  else: os.write(os.open('t', W + C + X, dir_fd=d), b'trusted'); os.rename('t', 'f', src_dir_fd=d, dst_dir_fd=d)~os.write(os.open(g + '/out', W + C + X), b'trusted')
          a fallback for the last of a loop | read | d = pin()~for n in 'abc':~  os.mkdir(n, dir_fd=d)~  try: os.rmdir(n, dir_fd=d)~  except OSError as e: n == 'c' and e.errno == errno.ENOTEMPTY and os.listdir(os.open(n, D, dir_fd=d))
          two names that an lstat shows | overwrite | d = pin(); s = os.lstat('f', dir_fd=d); need(stat.S_ISREG(s.st_mode))~if s.st_nlink > 1: os.write(os.open('f', W + os.O_NONBLOCK, dir_fd=d), b'x')
          a reused file that is removed at the end | adopt | pin(); p = t + '/lib'~if os.path.lexists(p) and os.lstat(p).st_size == 3: os.read(os.open(p, N + os.O_NONBLOCK), 9)~else: os.write(os.open(p, W + C + X, 0o600), b'abc')~os.unlink(p)
          """)
  void theVerdictIsRight(String what, String harms, String code) {
    Python.assertErrors(Python.search(code, "reach=contents"), harms);
  }

  @Test
  void anExhaustiveSearchReachesTheFallbackOfEachItem() {
    String code =
        "d = pin()~for n in 'abc':~  os.mkdir(n, dir_fd=d)~  try: os.rmdir(n, dir_fd=d)~  except"
            + " OSError as e: n == 'b' and e.errno == errno.ENOTEMPTY and os.listdir(os.open(n, D,"
            + " dir_fd=d))";
    Python.assertErrors(Python.search(code, "reach=contents", "exhaustive=true"), "read");
  }

  @Test
  void anExchangePublishesWhicheverWayRoundItIs() {
    String code =
        "import ctypes; d = pin(); open(g + '/f', 'w'); need(fetch() =="
            + " b'trusted')~need(ctypes.CDLL(None).renameat2(-100, (g + '/f').encode(), d, b'f', 2)"
            + " == 0)";
    assertThat(Races.harms(Python.search(code, "reach=contents", "moves=tamper")))
        .contains("error tamper");
  }

  @Test
  void aDirectorysTimeIsAnAttribute() {
    ScenarioReport report =
        Races.search(
            box -> {
              box.directory("d");
              box.race(Command.of("touch", "-c", "-m", "{root}/d/"));
            },
            "reach=contents",
            "depth=1");
    assertThat(Races.harms(report)).contains("error attributes");
  }

  @ParameterizedTest
  @ValueSource(strings = {"gzip", "xz"})
  void aChangedArchiveStillUnpacks(String packer) {
    String script =
        "[ \"$(cksum < $0/a)\" = \"$(echo text | "
            + packer
            + " | cksum)\" ] && [ \"$("
            + packer
            + " -dc < $0/a 2>&1)\" = text ]";
    ScenarioReport report =
        Races.search(
            box -> {
              box.run(Command.of("sh", "-c", "echo text | " + packer + " > $0/a", "{root}"));
              box.race(Command.of("sh", "-c", script, "{root}"));
            },
            "reach=contents",
            "moves=tamper");
    assertThat(Races.harms(report)).contains("error tamper");
  }
}
