package dev.swaprace.internal.suite;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.run.sandbox.Inputs;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.linux.Stat;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.internal.yaml.ProjectFile;
import dev.swaprace.model.Kind;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Digest what a path leads to now. */
final class FileStates {
  private record Version(String path, long inode, long changed) {}

  /** A build packs this anew each time, with the time in each entry. */
  private static final Pattern BUILT_JAR =
      Pattern.compile("(?s).*/(target|build/libs)/[^/]*\\.jar");

  /** The lines in which it also notes that time. */
  private static final Pattern STAMP =
      Pattern.compile("(?m)^(#|Bnd-LastModified:|Build-(Time|Date|Timestamp):).*");

  private static final int LARGE = 1 << 20;

  private final Map<Version, String> contents = new ConcurrentHashMap<>();

  String of(Inputs.Input input) {
    Stat stat = Fs.stat(input.path());
    return Text.digest(
        16,
        String.valueOf(Fs.readLink(input.path())),
        stat.kind().name(),
        Integer.toString(stat.mode()),
        input.whole()
            ? contents.computeIfAbsent(
                new Version(input.path(), stat.inode(), stat.changed()),
                unused -> content(input.path(), stat))
            : "");
  }

  private static String content(String path, Stat stat) {
    if (stat.isDirectory()) {
      // To accept a cause, or to add the settings, changes no test.
      return Text.digest(
          16,
          Fs.names(path + "/").stream()
              .filter(
                  name -> !name.equals(Options.USUAL_ACCEPTED) && !ProjectFile.NAMES.contains(name))
              .sorted()
              .toArray(String[]::new));
    }
    if (stat.kind() != Kind.FILE) {
      return "";
    }
    try {
      if (BUILT_JAR.matcher(path).matches()) {
        return entries(path);
      }
      return stat.size() > LARGE ? checksums(path) : digest(new FileInputStream(path));
    } catch (IOException | NoSuchAlgorithmException e) {
      // It is like no other state, since what it holds is not known.
      return UUID.randomUUID().toString();
    }
  }

  private static String entries(String path) throws IOException, NoSuchAlgorithmException {
    try (ZipFile jar = new ZipFile(path)) {
      List<String> parts = new ArrayList<>();
      for (ZipEntry entry : Collections.list(jar.entries())) {
        InputStream in = jar.getInputStream(entry);
        parts.add(
            entry.getName()
                + "\0"
                + (entry.getName().matches("META-INF/(MANIFEST\\.MF|maven/.*/pom\\.properties)")
                    ? STAMP.matcher(new String(in.readAllBytes(), ISO_8859_1)).replaceAll("")
                    : digest(in)));
      }
      return Text.digest(16, parts.stream().sorted().toArray(String[]::new));
    }
  }

  /**
   * A runtime has hundreds of megabytes, which the launcher's quick compiler takes seconds to hash.
   * Two different checksums show any change that is not built to fool them.
   */
  private static String checksums(String path) throws IOException {
    try (CheckedInputStream first = new CheckedInputStream(new FileInputStream(path), new CRC32());
        CheckedInputStream second = new CheckedInputStream(first, new CRC32C())) {
      return second.transferTo(OutputStream.nullOutputStream())
          + " "
          + first.getChecksum().getValue()
          + " "
          + second.getChecksum().getValue();
    }
  }

  private static String digest(InputStream bytes) throws IOException, NoSuchAlgorithmException {
    try (DigestInputStream in =
        new DigestInputStream(bytes, MessageDigest.getInstance("SHA-256"))) {
      long unused = in.transferTo(OutputStream.nullOutputStream());
      return HexFormat.of().formatHex(in.getMessageDigest().digest());
    }
  }
}
