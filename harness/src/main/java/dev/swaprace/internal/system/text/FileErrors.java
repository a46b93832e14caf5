package dev.swaprace.internal.system.text;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Locale;

/** Say in words why a file could not be used. The JDK's messages often hold only the path. */
public final class FileErrors {
  private FileErrors() {}

  public static String describe(IOException error) {
    if (error instanceof NoSuchFileException) {
      return "there is no such file";
    }
    if (error instanceof AccessDeniedException) {
      return "permission denied";
    }
    if (error instanceof FileAlreadyExistsException) {
      return "a file is in the way";
    }
    String reason =
        error instanceof FileSystemException known ? known.getReason() : error.getMessage();
    return reason == null ? Text.summary(error) : reason.toLowerCase(Locale.ROOT);
  }
}
