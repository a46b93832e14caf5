package dev.swaprace;

import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.system.text.Words;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Programs as people write them, each with the strongest kind of cause that it has. */
@Tag("bulk")
class OrdinaryProgramsTest {
  private static final String NAMES =
      "p, q = r + '/d/f', r + '/d/new'~exists, islink = os.path.exists, os.path.islink~";

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          defaults | follows-links | if not exists(q): open(q, 'w').write('a')
          an atomic write | follows-links | open(q, 'w').write('a')~os.replace(q, p)
          a rotating handler | follows-links | import logging.handlers as h, logging~h.RotatingFileHandler(p, maxBytes=4, backupCount=1).emit(logging.makeLogRecord({'msg': 'line'}))
          a log that is rotated by hand | follows-links | f = open(p, 'a')~if f.tell() > 3: f.close(); os.rename(p, q); f = open(p, 'a')~f.write('line'); f.close()
          a backup | follows-links | if exists(p): shutil.copy2(p, q)~open(p, 'w').write('a')
          a database | follows-links | import sqlite3~c = sqlite3.connect(q); c.execute('create table if not exists t (a)'); c.commit()
          an archive | follows-links | import zipfile~with zipfile.ZipFile(q, 'w') as z: z.write(p, 'f')~zipfile.ZipFile(q).read('f')
          a path that is resolved on purpose | follows-links | open(os.path.realpath(p), 'a').write('a')
          a search for a free name | follows-links | n = p~while exists(n): n += '1'~open(n, 'w').write('a')
          a directory in the temp directory | trusts-entry | pin()~os.makedirs(t + '/app', exist_ok=True)~open(t + '/app/session', 'w').write('a')
          a name that is cleared | open-window | os.unlink(p)~open(p, 'w').write('a')
          a mode after an exclusive create | open-window | os.close(os.open(q, C + X))~os.chmod(q, 0o600)
          a check for a link | defeated-guard | need(not islink(p))~open(p, 'w').write('a')
          a check of the real path | defeated-guard | need(os.path.realpath(p).startswith(os.path.realpath(r) + '/'))~open(p).read()
          a mode after an open that follows no link | defeated-guard | os.write(os.open(p, W + N), b'a')~os.chmod(p, 0o600)
          a checksum and a second read | defeated-guard | need(open(p).read() == 'trusted')~open(g + '/out', 'w').write(open(p).read())
          a guard after a cache miss | defeated-guard | try: open(p).read()~except OSError: islink(p) or open(p, 'w').write('a')
          a check of only what exists | hole-in-guard | need(not (exists(q) and islink(q)))~open(q, 'w').write('a')
          a prefix with no slash | hole-in-guard | need(os.path.realpath(p).startswith(os.path.realpath(r)))~open(p).read()
          """)
  void itsStrongestCauseIsOfThisKind(String name, String kind, String code) {
    ScenarioReport report =
        Python.search(NAMES + code, "follows-links=**", "reach=contents", "trust=d");
    assertThat(report.reasons()).isEmpty();
    assertThat(Races.errors(report).stream().map(Finding::flaw).sorted().map(Words::of).findFirst())
        .contains(kind);
  }
}
