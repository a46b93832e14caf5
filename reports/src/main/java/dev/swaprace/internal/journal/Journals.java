package dev.swaprace.internal.journal;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.swaprace.internal.audit.Observations;
import dev.swaprace.internal.render.OwnFile;
import dev.swaprace.internal.render.ReportFiles;
import dev.swaprace.internal.system.text.Text;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Hold the journals of one build, in the directory {@code jvms} beside its reports. */
public final class Journals implements AutoCloseable {
  public static final String DIRECTORY = "jvms";

  private static final String LOCK = "lock";
  private static final Pattern NAME =
      Pattern.compile("([0-9a-f]+)-(\\d+)-(\\d+)-[0-9a-f]+\\.json-seq");

  /**
   * Hold all journals as one.
   *
   * @param running how many JVMs have not ended yet
   */
  public record Sum(Observations seen, int jvms, int running) {}

  private record Kept(Path file, String build, ProcessId process) {}

  private final Path out;
  private final Path directory;
  private final FileChannel lock;

  /** Wait until no other process works on the journals, and keep it so until closed. */
  public Journals(Path out) throws IOException {
    this.out = out;
    directory = Files.createDirectories(out.resolve(DIRECTORY));
    if (Files.isSymbolicLink(directory)) {
      throw new FileSystemException(directory.toString(), null, "its entry jvms is a link");
    }
    OwnFile.JOURNAL_LOCK.require(directory.resolve(LOCK));
    lock =
        FileChannel.open(
            directory.resolve(LOCK),
            StandardOpenOption.CREATE,
            StandardOpenOption.WRITE,
            NOFOLLOW_LINKS);
    try {
      lock.lock();
    } catch (IOException | RuntimeException e) {
      lock.close();
      throw e;
    }
  }

  /** Refuse a directory in which journals or reports would take the place of a user's file. */
  public static void requireOwn(Path out) {
    ReportFiles.requireOwn(out);
    OwnFile.JOURNAL_LOCK.requireIn(out.resolve(DIRECTORY), LOCK);
    OwnFile.JOURNAL.requireIn(out.resolve(DIRECTORY), NAME.pattern());
  }

  /** Start this JVM's journal. Those of another build go, unless a JVM of it still runs. */
  public Journal join(String build) throws IOException {
    String digest = Text.digest(8, build);
    boolean sameBuild = false;
    for (Kept kept : list()) {
      sameBuild |= kept.build().equals(digest) || kept.process().isAlive();
    }
    if (!sameBuild) {
      clear();
    }
    return new Journal(
        directory.resolve(
            String.join(
                    "-", digest, ProcessId.current().label(), Long.toHexString(System.nanoTime()))
                + ".json-seq"));
  }

  /** Remove the journals, and the reports too: an old green must not stand for a run that dies. */
  public void clear() throws IOException {
    requireOwn(out);
    ReportFiles.remove(out);
    for (Kept kept : list()) {
      Files.deleteIfExists(kept.file());
    }
  }

  /** Add up the journals. One that has not ended makes the sum inconclusive. */
  public Sum sum() throws IOException {
    List<Kept> all = list();
    Observations seen = Observations.NONE;
    int running = 0;
    for (Kept kept : all) {
      // Asked first: a JVM that ends in between has its last entry written by then.
      boolean alive = kept.process().isAlive();
      Journal.Page page = Journal.read(kept.file());
      seen = seen.plus(page.seen());
      if (page.state() == Journal.State.RUNNING) {
        running += alive ? 1 : 0;
        seen =
            seen.withReason(
                "The JVM with process id "
                    + kept.process().number()
                    + (alive ? " had not ended when this was written" : " was killed")
                    + ", so this holds only what it had found by then. Let it exit in order.");
      }
    }
    return new Sum(seen, all.size(), running);
  }

  private List<Kept> list() throws IOException {
    Map<String, Kept> all = new TreeMap<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(directory)) {
      for (Path file : files) {
        Matcher name = NAME.matcher(file.getFileName().toString());
        if (name.matches()) {
          all.put(
              name.group(),
              new Kept(file, name.group(1), new ProcessId(name.group(2), name.group(3))));
        }
      }
    }
    return List.copyOf(all.values());
  }

  @Override
  public void close() throws IOException {
    lock.close();
  }
}
