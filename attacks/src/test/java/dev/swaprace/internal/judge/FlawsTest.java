package dev.swaprace.internal.judge;

import static dev.swaprace.internal.model.report.Flaw.DEFEATED_GUARD;
import static dev.swaprace.internal.model.report.Flaw.FOLLOWS_LINKS;
import static dev.swaprace.internal.model.report.Flaw.HOLE_IN_GUARD;
import static dev.swaprace.internal.model.report.Flaw.OPEN_WINDOW;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.Races;
import dev.swaprace.Swap;
import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.report.Cause;
import dev.swaprace.internal.model.report.Example;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.Flaw;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Operation;
import dev.swaprace.model.Severity;
import dev.swaprace.model.Timing;
import dev.swaprace.model.Verdict;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Search small programs in a root that holds {@code f} and {@code d/f}, and read their causes. */
class FlawsTest {
  interface Program {
    void run(Path root) throws IOException;
  }

  private static ScenarioReport search(Program program, String... options) {
    ScenarioReport report =
        Races.search(
            box -> {
              box.file("f", "text");
              box.file("d/f", "text");
              box.race(() -> program.run(box.root()));
            },
            options);
    assertThat(report.reasons()).isEmpty();
    return report;
  }

  private static List<Cause> causes(ScenarioReport report) {
    return Cause.of(report).stream()
        .filter(cause -> cause.lead().severity() == Severity.ERROR)
        .toList();
  }

  private static List<Flaw> flaws(ScenarioReport report) {
    return causes(report).stream().map(cause -> cause.lead().flaw()).toList();
  }

  private static String guard(Cause cause) {
    return cause.check().flatMap(Site::line).map(Frame::method).orElse("none");
  }

  private static void refuseLink(Path path) throws IOException {
    if (Files.isSymbolicLink(path)) {
      throw new IOException("a link");
    }
  }

  private static void refuseEscape(Path root, File file) throws IOException {
    if (!file.getCanonicalPath().startsWith(root.toFile().getCanonicalPath() + "/")) {
      throw new IOException("an escape");
    }
  }

  static Stream<Named<Program>> unguarded() {
    return Stream.of(
        Named.of("a write", root -> Files.writeString(root.resolve("f"), "new")),
        Named.of(
            "a write to a name that is free",
            root -> {
              if (!Files.exists(root.resolve("new"))) {
                Files.writeString(root.resolve("new"), "new");
              }
            }),
        Named.of(
            "a branch for each answer of exists",
            root -> {
              if (Files.exists(root.resolve("f"))) {
                Files.writeString(root.resolve("f"), "more", APPEND);
              } else {
                Files.writeString(root.resolve("f"), "new");
              }
            }),
        Named.of(
            "a check of the type",
            root -> {
              if (Files.isRegularFile(root.resolve("f"))) {
                Files.writeString(root.resolve("f"), "new");
              }
            }),
        Named.of(
            "directories that may exist",
            root -> {
              root.resolve("a/b").toFile().mkdirs();
              Files.writeString(root.resolve("a/b/c"), "new");
            }),
        Named.of(
            "a write, a rename and a mode",
            root -> {
              Files.writeString(root.resolve("new"), "new");
              Files.move(root.resolve("new"), root.resolve("done"));
              Files.setPosixFilePermissions(
                  root.resolve("done"), PosixFilePermissions.fromString("rw-------"));
            }),
        Named.of(
            "a log that is rotated",
            root -> {
              try (FileChannel log =
                  FileChannel.open(root.resolve("f"), StandardOpenOption.CREATE, APPEND)) {
                if (log.size() > 2) {
                  Files.move(root.resolve("f"), root.resolve("f.1"));
                }
              }
              Files.writeString(root.resolve("f"), "new", StandardOpenOption.CREATE, APPEND);
            }),
        Named.of(
            "a delete of what is missing and no directory",
            root -> {
              Files.readString(root.resolve("f"));
              if (!Files.isDirectory(root.resolve("d/gone"))) {
                Files.deleteIfExists(root.resolve("d/gone"));
              }
            }),
        Named.of(
            "a rename of what no fixture has",
            root -> {
              if (Files.isRegularFile(root.resolve("d/old"), LinkOption.NOFOLLOW_LINKS)) {
                root.resolve("d/old").toFile().renameTo(root.resolve("d/new").toFile());
              }
              Files.readString(root.resolve("f"));
            }),
        Named.of(
            "a read before and after a file is replaced",
            root -> {
              Files.readString(root.resolve("f"));
              Path next = root.resolve(UUID.randomUUID().toString());
              Files.writeString(next, "new", CREATE_NEW);
              Files.move(next, root.resolve("f"), StandardCopyOption.ATOMIC_MOVE);
              Files.readString(root.resolve("f"));
            }),
        Named.of(
            "a link that is resolved on purpose",
            root -> Files.writeString(root.resolve("f").toRealPath(), "new")),
        Named.of(
            "a header and then the body",
            root -> {
              try (InputStream header = Files.newInputStream(root.resolve("f"))) {
                if (header.read() != 't') {
                  throw new IOException("another format");
                }
              }
              Files.write(root.resolve("out"), Files.readAllBytes(root.resolve("f")), CREATE_NEW);
            }));
  }

  @ParameterizedTest
  @MethodSource("unguarded")
  void codeWithNoGuardOnlyFollowsLinks(Program program) {
    ScenarioReport report = search(program, "follows-links=FlawsTest.java");
    assertThat(Races.errors(report))
        .isNotEmpty()
        .allMatch(finding -> finding.flaw() == FOLLOWS_LINKS && finding.timing() == Timing.PLANTED);
    assertThat(Races.errors(report))
        .flatMap(finding -> finding.example().timeline())
        .noneMatch(event -> event.part() == Example.Part.CHECK);
    assertThat(report.verdict()).isEqualTo(Verdict.GREEN);
  }

  @Test
  void followedLinksFailUnlessTheirOwnFileIsNamed() {
    Program write = root -> Files.writeString(root.resolve("f"), "new");
    assertThat(search(write).verdict()).isEqualTo(Verdict.RED);
    assertThat(search(write, "follows-links=Other.java").verdict()).isEqualTo(Verdict.RED);
  }

  @Test
  void theGuardIsNamedAndNotALaterLook() {
    ScenarioReport report =
        search(
            root -> {
              refuseLink(root.resolve("f"));
              if (Files.readAttributes(root.resolve("f"), BasicFileAttributes.class, NOFOLLOW_LINKS)
                          .size()
                      >= 0
                  && Files.exists(root.resolve("f"))) {
                Files.writeString(root.resolve("f"), "new");
              }
            },
            "follows-links=**");
    assertThat(flaws(report)).containsExactly(DEFEATED_GUARD);
    assertThat(guard(causes(report).get(0))).isEqualTo("refuseLink");
    assertThat(report.verdict()).isEqualTo(Verdict.RED);
  }

  @Test
  void theGuardOfTheRootIsItsCheckAndNotTheCodeThatHandlesALink() {
    ScenarioReport report =
        search(
            root -> {
              try {
                refuseLink(root);
              } catch (IOException link) {
                throw new IOException("a link to " + Files.readSymbolicLink(root));
              }
              Files.writeString(root.resolve("f"), "new", NOFOLLOW_LINKS);
            });
    assertThat(flaws(report)).containsExactly(DEFEATED_GUARD);
    assertThat(causes(report)).extracting(FlawsTest::guard).containsExactly("refuseLink");
  }

  @Test
  void aNameThatVariesTooLittleCanBePlantedAndIsNoWindow() {
    ScenarioReport report =
        search(
            root -> {
              String letters =
                  new Random().ints(4, 'a', 'z').mapToObj(Character::toString).collect(joining());
              Files.writeString(root.resolve("part-" + letters), "new");
            });
    assertThat(flaws(report)).containsOnly(FOLLOWS_LINKS);
  }

  @Test
  void theGuardIsNotALookThatComesAfterTheHarm() {
    ScenarioReport report =
        search(
            root -> {
              Path file = root.resolve("f");
              if (isPlainFile(file)) {
                Files.writeString(file, "new");
              }
              Files.readString(file);
              refuseLink(file);
            },
            "follows-links=**");
    assertThat(causes(report)).extracting(FlawsTest::guard).containsExactly("isPlainFile", "none");
  }

  private static boolean isPlainFile(Path path) {
    return Files.isRegularFile(path, NOFOLLOW_LINKS);
  }

  @Test
  void resolvingAFileToFindThePartBesideItIsNoGuard() {
    ScenarioReport report =
        Races.search(
            box -> {
              box.file("archive", "last");
              box.file("archive.1", "first");
              Path archive = box.root().resolve("archive");
              box.race(
                  () -> {
                    Files.readString(Path.of(archive.toRealPath() + ".1"));
                    Files.readString(archive);
                  });
            },
            "follows-links=**");
    assertThat(flaws(report)).containsOnly(FOLLOWS_LINKS);
  }

  static Stream<Named<Program>> guardedBesideOtherFiles() {
    return Stream.of(
        Named.of(
            "a neighbour that may be missing",
            root -> {
              Path real = root.resolve("d/f").toRealPath();
              if (Files.exists(real.resolveSibling("meta"))) {
                Files.readString(real.resolveSibling("meta"));
              }
              if (!real.startsWith(root.toRealPath())) {
                throw new IOException("an escape");
              }
              Files.writeString(root.resolve("d/f"), "new");
            }),
        Named.of(
            "a neighbour that is needed before the guard",
            root -> {
              Files.readString(root.resolve("d/f").toRealPath().resolveSibling("meta"));
              refuseLink(root.resolve("d/f"));
              Files.writeString(root.resolve("d/f"), "new");
            }));
  }

  @ParameterizedTest
  @MethodSource("guardedBesideOtherFiles")
  void aGuardIsFoundThoughTheCodeReadsANeighbour(Program program) {
    ScenarioReport report =
        Races.search(
            box -> {
              box.file("d/f", "text");
              box.file("d/meta", "text");
              box.race(
                  Swap.swap("d/f").before(Operation.OPEN, "d/f"), () -> program.run(box.root()));
            });
    assertThat(flaws(report)).containsExactly(DEFEATED_GUARD);
  }

  @Test
  void aGuardedSourceAndAFollowedDestinationOnOneLineAreTwoCauses() {
    ScenarioReport report =
        search(
            root -> {
              refuseLink(root.resolve("f"));
              Files.writeString(root.resolve("new"), Files.readString(root.resolve("f")));
            });
    assertThat(flaws(report)).containsExactly(DEFEATED_GUARD, FOLLOWS_LINKS);
    assertThat(causes(report)).extracting(FlawsTest::guard).containsExactly("refuseLink", "none");
  }

  @Test
  void aCheckThatOnlyChoosesHowToClearANameGuardsNoLaterWrite() {
    ScenarioReport report =
        search(
            root -> {
              Path file = root.resolve("f");
              if (isPlainFile(file)) {
                Files.readString(file);
              }
              Files.deleteIfExists(file);
              Files.writeString(file, "new");
            },
            "follows-links=**");
    assertThat(Races.errors(report))
        .filteredOn(finding -> finding.harm() == Harm.OVERWRITE)
        .map(Finding::flaw)
        .containsOnly(OPEN_WINDOW);
  }

  /** The look at {@code d} stands for a thread that gets that far only once. */
  @Test
  void aLineThatOneRunMakesByChanceMakesNoGuard() {
    AtomicBoolean once = new AtomicBoolean();
    ScenarioReport report =
        Races.search(
            box -> {
              Path file = box.file("f", "text");
              Object usual = Files.getAttribute(file, "fileKey");
              box.race(
                  Swap.swap("f").before(Operation.OPEN, "f"),
                  () -> {
                    Object key = Files.getAttribute(file, "fileKey", NOFOLLOW_LINKS);
                    if (!key.equals(usual) && isPlainFile(file) && !once.getAndSet(true)) {
                      Files.exists(file.resolveSibling("d"));
                    }
                    Files.move(file, file.resolveSibling("f.1"));
                    Files.writeString(file, "new");
                  });
            },
            "reach=contents");
    assertThat(once).isTrue();
    assertThat(flaws(report)).containsOnly(OPEN_WINDOW);
  }

  @Test
  void anOpenThatCannotReadChecksNoContent() {
    ScenarioReport report =
        Races.search(
            box -> {
              Path log = box.file("log", "");
              box.race(
                  () -> {
                    try (FileChannel end = FileChannel.open(log, StandardOpenOption.WRITE)) {
                      if (end.size() != 0) {
                        throw new IOException("not truncated");
                      }
                    }
                    Files.readString(log);
                  });
            },
            "follows-links=**");
    assertThat(flaws(report)).containsOnly(FOLLOWS_LINKS);
  }

  @Test
  void aGuardThatReplacesTheLinkIsAGuard() {
    ScenarioReport report =
        search(
            root -> {
              if (Files.isSymbolicLink(root.resolve("f"))) {
                Files.delete(root.resolve("f"));
              }
              Files.writeString(root.resolve("f"), "new");
            });
    assertThat(flaws(report)).containsExactly(DEFEATED_GUARD);
  }

  @Test
  void aLaterRenameHidesNeitherTheWriteNorItsGuard() {
    ScenarioReport report =
        search(
            root -> {
              refuseLink(root.resolve("d"));
              Files.writeString(root.resolve("d/f"), "new", NOFOLLOW_LINKS);
              Files.move(root.resolve("d/f"), root.resolve("d/done"));
            });
    assertThat(flaws(report)).containsExactly(DEFEATED_GUARD);
    assertThat(Races.harms(report)).contains("error overwrite");
  }

  @Test
  void aDanglingLinkThatPassesAGuardIsAHoleAndIsNeverMeant() {
    ScenarioReport report =
        search(
            root -> {
              File file = root.resolve("new").toFile();
              refuseEscape(root, file);
              new FileOutputStream(file).close();
            },
            "follows-links=**");
    assertThat(flaws(report)).containsExactly(HOLE_IN_GUARD);
    assertThat(guard(causes(report).get(0))).isEqualTo("refuseEscape");
    assertThat(causes(report).get(0).lead().timing()).isEqualTo(Timing.PLANTED);
    assertThat(report.verdict()).isEqualTo(Verdict.RED);
  }

  @Test
  void aNameThatIsClearedAndThenWrittenIsAWindow() {
    ScenarioReport report =
        search(
            root -> {
              Files.deleteIfExists(root.resolve("f"));
              Files.writeString(root.resolve("f"), "new");
            },
            "follows-links=**");
    assertThat(flaws(report)).containsExactly(OPEN_WINDOW);
    assertThat(guard(causes(report).get(0))).isEqualTo("none");
    assertThat(report.verdict()).isEqualTo(Verdict.RED);
  }

  @Test
  void aTreeThatIsClearedAndThenMadeAnewIsAWindow() {
    ScenarioReport report =
        search(
            root -> {
              try (Stream<Path> tree = Files.walk(root.resolve("d"))) {
                tree.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
              }
              Files.createDirectory(root.resolve("d"));
              Files.setPosixFilePermissions(
                  root.resolve("d"), PosixFilePermissions.fromString("rwxr-x---"));
            },
            "follows-links=**");
    assertThat(Races.errors(report))
        .filteredOn(finding -> finding.harm() == Harm.ATTRIBUTES)
        .map(Finding::flaw)
        .containsOnly(OPEN_WINDOW);
  }

  /** Such a removal gives up only on a link that comes while it is at work. */
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theLooksOfASafeRemovalGuardNothingThatIsMadeAfterIt(boolean lists) {
    ScenarioReport report =
        search(
            root -> {
              Path directory = root.resolve("d");
              if (Files.isDirectory(directory, NOFOLLOW_LINKS)) {
                try (DirectoryStream<Path> top = Files.newDirectoryStream(root);
                    SecureDirectoryStream<Path> old =
                        ((SecureDirectoryStream<Path>) top)
                            .newDirectoryStream(Path.of("d"), NOFOLLOW_LINKS)) {
                  for (Path each : lists ? old : List.of(Path.of("f"))) {
                    old.deleteFile(each.getFileName());
                  }
                }
              }
              Files.delete(directory);
              Files.createDirectory(directory);
              Files.createFile(directory.resolve("new"));
            },
            "follows-links=**");
    assertThat(Races.errors(report)).map(Finding::flaw).containsOnly(OPEN_WINDOW);
  }

  @Test
  void aRenameThatFailsOnALinkIsNoGuard() {
    ScenarioReport report =
        search(
            root -> {
              File done = root.resolve("done").toFile();
              Files.createDirectory(root.resolve("staged"));
              if (!done.isFile() && root.resolve("staged").toFile().renameTo(done)) {
                Files.writeString(root.resolve("done/marker"), "new", CREATE_NEW);
              }
            },
            "follows-links=**",
            "trust=staged",
            "trust=*/*");
    assertThat(flaws(report)).containsExactly(OPEN_WINDOW);
  }

  @Test
  void aGuardBeforeARenameThatWouldFailIsAGuard() {
    ScenarioReport report =
        search(
            root -> {
              Files.createDirectory(root.resolve("staged"));
              try {
                refuseLink(root.resolve("d"));
                Files.writeString(root.resolve("d/f"), "new", NOFOLLOW_LINKS);
              } finally {
                root.resolve("staged").toFile().renameTo(root.resolve("d").toFile());
              }
            },
            "follows-links=**");
    assertThat(flaws(report)).containsExactly(DEFEATED_GUARD);
    assertThat(guard(causes(report).get(0))).isEqualTo("refuseLink");
  }

  @Test
  void aWalkThatEntersLinkedDirectoriesHasNoHoleInItsGuardOfFiles() {
    ScenarioReport report =
        Races.search(
            box -> {
              box.file("f", "text");
              File entry = box.root().resolve("f").toFile();
              box.race(
                  Swap.move("toggle", "directory", "f")
                      .before(Operation.STAT, "f")
                      .then(Swap.swap("f").before(Operation.OPEN, "f")),
                  () -> {
                    if (entry.isDirectory()) {
                      entry.list();
                    } else if (!Files.isSymbolicLink(entry.toPath())) {
                      Files.readString(entry.toPath());
                    }
                  });
            });
    assertThat(flaws(report)).containsExactly(FOLLOWS_LINKS);
  }

  @Test
  void harmThatOnlyTimingGivesIsToldWithTheFollowedLink() {
    ScenarioReport report =
        search(
            root -> {
              String text = Files.readString(root.resolve("f"));
              Files.delete(root.resolve("f"));
              Files.writeString(root.resolve("f"), text);
            });
    assertThat(flaws(report)).containsOnly(FOLLOWS_LINKS);
    assertThat(Races.errors(report))
        .filteredOn(finding -> finding.harm() == Harm.OVERWRITE)
        .singleElement()
        .satisfies(
            finding ->
                assertThat(finding.caveats())
                    .anyMatch(text -> text.startsWith("Timing makes it worse")));
  }

  @Test
  void aDirectoryThatMayExistInASharedPlaceIsNoGuard() {
    ScenarioReport report =
        search(
            root -> {
              root.resolve("app").toFile().mkdirs();
              Files.writeString(root.resolve("app/session"), "new");
            },
            "reach=sticky",
            "follows-links=**");
    assertThat(Races.errors(report))
        .filteredOn(finding -> !finding.isMeant())
        .isNotEmpty()
        .allMatch(finding -> finding.flaw() == Flaw.TRUSTS_ENTRY);
  }

  @Test
  void aGuardBehindAReadThatIsMeantToFollowLinksIsFound() {
    ScenarioReport report =
        search(
            root -> {
              try {
                Files.readString(root.resolve("f"));
              } catch (IOException missing) {
                refuseLink(root.resolve("f"));
                Files.writeString(root.resolve("f"), "new");
              }
            },
            "follows-links=**");
    assertThat(flaws(report)).contains(DEFEATED_GUARD);
  }

  @Test
  void aWalkThatReadsLinkedFilesHasNoHoleInItsGuardOfDirectories() {
    ScenarioReport report =
        search(
            root -> {
              Path entry = root.resolve("d");
              if (!Files.isDirectory(entry)) {
                Files.readString(entry);
              } else if (!Files.isSymbolicLink(entry)) {
                Files.readString(entry.resolve("f"));
              }
            },
            "follows-links=**");
    assertThat(Races.errors(report)).map(Finding::flaw).containsOnly(DEFEATED_GUARD, FOLLOWS_LINKS);
  }

  @Test
  void aDirectoryThatIsOnlyComparedWithItselfIsFollowed() {
    ScenarioReport report =
        search(
            root -> {
              refuseEscape(root.resolve("d"), root.resolve("d/f").toFile());
              if (!Files.deleteIfExists(root.resolve("d/old"))) {
                Files.writeString(root.resolve("d/f"), "new");
              }
            },
            "follows-links=**",
            "trust=d/*");
    assertThat(flaws(report)).containsOnly(FOLLOWS_LINKS);
  }

  @Test
  void aDestinationThatIsResolvedFirstIsFollowedOnEveryBranch() {
    ScenarioReport report =
        Races.search(
            box -> {
              box.file("d/f", "text");
              box.race(
                  Swap.move("toggle", "file", "d/new")
                      .before(Operation.OPEN, "d/new")
                      .then(Swap.swap("d").before(Operation.UNLINK, "d/new")),
                  () -> {
                    Path top = box.root().resolve("d").toRealPath();
                    refuseEscape(top, top.resolve("new").toFile());
                    if (!top.resolve("new").toFile().createNewFile()) {
                      Files.delete(top.resolve("new"));
                    }
                  });
            });
    assertThat(flaws(report)).containsExactly(FOLLOWS_LINKS);
  }

  @Test
  void aFifoThatHangsFromTheStartIsNoRace() {
    ScenarioReport report =
        search(
            root -> {
              if (Files.exists(root.resolve("new"))) {
                Files.readString(root.resolve("new"));
              } else {
                Files.writeString(root.resolve("new"), "new");
              }
            },
            "moves=fifo");
    assertThat(report.findings())
        .filteredOn(finding -> finding.harm() == Harm.HANG)
        .isNotEmpty()
        .allMatch(finding -> finding.timing() == Timing.PLANTED);
  }

  @Test
  void aRootThatIsEmptiedAfterTheCheckOfItsMarkerIsReported() {
    ScenarioReport report =
        search(
            root -> {
              if (!Files.exists(root.resolve("f"))) {
                throw new IOException("not ours");
              }
              Files.delete(root.resolve("d/f"));
              Files.delete(root.resolve("f"));
            },
            "trust=**");
    assertThat(report.findings())
        .anyMatch(finding -> finding.harm() == Harm.DELETE && finding.flaw() == DEFEATED_GUARD);
  }

  @Test
  void theWindowsOnOneNewDirectoryAreOneCause() {
    ScenarioReport report =
        search(
            root -> {
              Path own = Files.createTempDirectory(root, "work");
              Files.writeString(own.resolve("a"), "a", CREATE_NEW);
              Files.delete(own.resolve("a"));
            });

    assertThat(flaws(report)).containsExactly(Flaw.OPEN_WINDOW);
    assertThat(causes(report).get(0).findings())
        .map(finding -> finding.harm())
        .contains(Harm.CREATE, Harm.DELETE);
  }

  @Test
  void aReadOfTheOldFileDoesNotExcuseAWindowOnTheNewOne() {
    ScenarioReport report =
        search(
            root -> {
              Files.readString(root.resolve("f"));
              Path next = root.resolve(UUID.randomUUID().toString());
              Files.writeString(next, "new", CREATE_NEW);
              Files.move(next, root.resolve("f"), StandardCopyOption.ATOMIC_MOVE);
              Files.writeString(root.resolve("f"), "more", APPEND);
            });

    assertThat(Races.errors(report))
        .anyMatch(
            finding -> finding.harm() == Harm.OVERWRITE && finding.flaw() == Flaw.OPEN_WINDOW);
  }

  @Test
  void aRetryByPathGetsPastTheCheckOfADirectory() {
    ScenarioReport report =
        search(
            root -> {
              try (DirectoryStream<Path> top = Files.newDirectoryStream(root);
                  SecureDirectoryStream<Path> held =
                      ((SecureDirectoryStream<Path>) top)
                          .newDirectoryStream(Path.of("d"), LinkOption.NOFOLLOW_LINKS)) {
                try {
                  held.newByteChannel(
                          Path.of("f"),
                          Set.of(StandardOpenOption.WRITE, StandardOpenOption.TRUNCATE_EXISTING))
                      .close();
                } catch (NoSuchFileException gone) {
                  Files.writeString(root.resolve("d/f"), "new", StandardOpenOption.WRITE);
                }
              }
            },
            "follows-links=FlawsTest.java");

    assertThat(flaws(report)).contains(Flaw.DEFEATED_GUARD);
  }

  /** The fourth run is the first with a link at the root. */
  @Test
  void workThatIsLeftOutOnceIsNoRefusalOfALinkedRoot() {
    AtomicInteger runs = new AtomicInteger();
    ScenarioReport report =
        search(
            root -> {
              if (runs.incrementAndGet() != 4) {
                Files.delete(root.resolve("f"));
              }
            });

    assertThat(flaws(report)).isEmpty();
  }
}
