package dev.swaprace.internal.suite;

import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.run.sandbox.Inputs;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.linux.Stat;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.internal.yaml.ProjectFile;
import dev.swaprace.model.Kind;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** Digest what a path leads to now. */
final class FileStates {
  private record Version(String path, long inode, long changed) {}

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
    try (DigestInputStream in =
        new DigestInputStream(new FileInputStream(path), MessageDigest.getInstance("SHA-256"))) {
      long unused = in.transferTo(OutputStream.nullOutputStream());
      return HexFormat.of().formatHex(in.getMessageDigest().digest());
    } catch (IOException | NoSuchAlgorithmException e) {
      // It is like no other state, since what it holds is not known.
      return UUID.randomUUID().toString();
    }
  }
}
