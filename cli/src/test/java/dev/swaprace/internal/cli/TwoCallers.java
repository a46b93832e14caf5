package dev.swaprace.internal.cli;

/**
 * Hold, for each language, a helper that checks and then writes, and two callers of it. Each takes
 * the root.
 */
enum TwoCallers {
  PYTHON(
      "app.py",
      "dir_fd|O_NOFOLLOW",
      """
      import os, sys, threading
      def save(path):
          if not os.path.islink(path):  # CHECK
              with open(path, "w") as file:  # USE
                  file.write("new")
      def first(root):
          save(root + "/a")  # FIRST
      def second(root):
          save(root + "/b")  # SECOND
      first(sys.argv[1])
      thread = threading.Thread(target=second, args=sys.argv[1:])
      thread.start()
      """),
  NODE(
      "app.cjs",
      "fs.constants",
      """
      const fs = require("fs");
      function save(path) {
        if (fs.lstatSync(path).isFile()) // CHECK
          fs.writeFileSync(path, "new"); // USE
      }
      save(process.argv[2] + "/a"); // FIRST
      save(process.argv[2] + "/b"); // SECOND
      """),
  NODE_PROMISES(
      "app.mjs",
      "fs.constants",
      """
      import { lstat, writeFile } from "node:fs/promises";
      async function save(path) {
        if ((await lstat(path)).isFile()) // CHECK
          await writeFile(path, "new"); // USE
      }
      async function main(root) {
        await save(root + "/a"); // FIRST
        await save(root + "/b"); // SECOND
      }
      await main(process.argv[2]);
      """),
  NODE_STREAMS(
      "app.cjs",
      "fs.constants",
      """
      const fs = require("fs");
      function save(path) {
        fs.lstat(path, (error, stat) => { // CHECK
          if (stat.isFile()) fs.createWriteStream(path).end("new"); // USE
        });
      }
      save(process.argv[2] + "/a"); // FIRST
      save(process.argv[2] + "/b"); // SECOND
      """),
  BASH(
      "app.sh",
      "cd -P|nofollow",
      """
      save() {
        [ -L "$1" ] && return # CHECK
        echo new > "$1" # USE
      }
      save "$1/a" # FIRST
      save "$1/b" # SECOND
      """),
  BASH_CHILD(
      "app.sh",
      "cd -P|nofollow",
      """
      save() {
        [ -L "$1" ] && return # CHECK
        echo new | tee "$1" > /dev/null # USE
      }
      save "$1/a" # FIRST
      save "$1/b" # SECOND
      """),
  GO(
      "app.go",
      "os.Root",
      """
      package main
      import "os"
      func save(path string) {
        if info, err := os.Lstat(path); err == nil && info.Mode().IsRegular() { // CHECK
          if file, err := os.Create(path); err == nil { // USE
            file.WriteString("new")
          }
        }
      }
      func main() {
        save(os.Args[1] + "/a") // FIRST
        save(os.Args[1] + "/b") // SECOND
      }
      """),
  C(
      "app.c",
      "O_NOFOLLOW",
      """
      #include <stdio.h>
      #include <sys/stat.h>
      static void save(const char *root, const char *name) {
        char path[4096];
        struct stat info;
        snprintf(path, sizeof path, "%s/%s", root, name);
        if (lstat(path, &info) || !S_ISREG(info.st_mode)) return; // CHECK
        FILE *file = fopen(path, "w"); // USE
        if (file) fputs("new", file), fclose(file);
      }
      int main(int count, char **words) {
        save(words[1], "a"); // FIRST
        save(words[1], "b"); // SECOND
        return 0;
      }
      """),
  CPP(
      "app.cpp",
      "O_NOFOLLOW",
      """
      #include <filesystem>
      #include <fstream>
      namespace store {
      void save(const std::filesystem::path &path) {
        if (std::filesystem::is_symlink(path)) return; // CHECK
        std::ofstream(path) << "new"; // USE
      }
      }
      int main(int, char **words) {
        store::save(std::filesystem::path(words[1]) / "a"); // FIRST
        store::save(std::filesystem::path(words[1]) / "b"); // SECOND
      }
      """),
  RUST(
      "app.rs",
      "OpenOptions",
      """
      use std::{env, fs, path::Path};
      fn save(path: &Path) {
          if !path.is_symlink() { // CHECK
              fs::write(path, "new").ok(); // USE
          }
      }
      fn main() {
          let root = env::args().nth(1).unwrap();
          save(&Path::new(&root).join("a")); // FIRST
          save(&Path::new(&root).join("b")); // SECOND
      }
      """),
  JAVA(
      "App.java",
      "NOFOLLOW_LINKS",
      """
      import java.nio.file.*;
      public class App {
        static void save(Path path) throws Exception {
          if (!Files.isSymbolicLink(path)) { // CHECK
            Files.writeString(path, "new"); // USE
          }
        }
        public static void main(String[] words) throws Exception {
          save(Path.of(words[0], "a")); // FIRST
          save(Path.of(words[0], "b")); // SECOND
        }
      }
      """),
  KOTLIN(
      "App.kt",
      "NOFOLLOW_LINKS",
      """
      import java.io.File
      import java.nio.file.Files
      fun save(file: File) {
        if (!Files.isSymbolicLink(file.toPath())) { // CHECK
          file.writeText("new") // USE
        }
      }
      fun main(words: Array<String>) {
        save(File(words[0], "a")) // FIRST
        save(File(words[0], "b")) // SECOND
      }
      """);

  final String file;

  /** Words that only this language's fix has. */
  final String fix;

  final String source;

  TwoCallers(String file, String fix, String source) {
    this.file = file;
    this.fix = fix;
    this.source = source;
  }

  /** Give the file and line of a comment in some form of the source. */
  String at(String mark, String text) {
    return file + ":" + text.substring(0, text.indexOf(" " + mark + "\n")).lines().count();
  }
}
