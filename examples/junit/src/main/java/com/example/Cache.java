package com.example;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;

/** Keep entries as directories of files. */
record Cache(Path root) {
  /** Check the directory, then use its path again: a race. */
  void evictByPath(String key) throws IOException {
    if (Files.isDirectory(root.resolve(key), NOFOLLOW_LINKS)) {
      try (DirectoryStream<Path> files = Files.newDirectoryStream(root.resolve(key))) {
        for (Path file : files) {
          Files.delete(file);
        }
      }
    }
  }

  /** Open the directory once, without following a link, and delete through it. */
  void evict(String key) throws IOException {
    try (var top = (SecureDirectoryStream<Path>) Files.newDirectoryStream(root);
        var entry = top.newDirectoryStream(Path.of(key), NOFOLLOW_LINKS)) {
      for (Path file : entry) {
        entry.deleteFile(file.getFileName());
      }
    }
  }
}
