package dev.swaprace.internal.cli;

import dev.swaprace.internal.model.fix.Shape;

/**
 * Hold, for each language, a program with a hole for its work, and a faulty piece of work for each
 * {@link Shape}. The work gets {@code root}, a {@code name} in it, their {@code path} and a new
 * name.
 */
enum FaultyProgram {
  JAVA(
      "App.java",
      """
      import dev.swaprace.safedir.SafeDir; import java.io.*; import java.nio.file.*;
      import java.nio.file.attribute.*; import java.util.*; import java.util.stream.*;
      public class App {
        static void use(byte[] content) {}
        static boolean isUnwanted(Path file) { return file.toString().endsWith(".bak"); }
        public static void main(String[] arguments) throws IOException {
          Path root = Path.of(arguments[0]); String name = arguments[1], newName = name + ".old"; Path path = root.resolve(name);
          byte[] data = {1}; var permissions = PosixFilePermissions.fromString("rw-------");
      WORK
        }
      }
      """,
      """
      if (!Files.isSymbolicLink(path))
      Files.write(path, data);
      """,
      """
      if (!Files.isSymbolicLink(path))
      Files.write(path, data, StandardOpenOption.APPEND);
      """,
      """
      if (!Files.isSymbolicLink(path))
      use(Files.readAllBytes(path));
      """,
      """
      if (!Files.isSymbolicLink(path))
      Files.setPosixFilePermissions(path, permissions);
      """,
      """
      if (path.toRealPath().startsWith(root))
      Files.write(path, data);
      """,
      """
      if (path.toRealPath().startsWith(root))
      Files.write(path, data, StandardOpenOption.APPEND);
      """,
      """
      if (path.toRealPath().startsWith(root))
      use(Files.readAllBytes(path));
      """,
      """
      if (path.toRealPath().startsWith(root))
      Files.setPosixFilePermissions(path, permissions);
      """,
      """
      if (path.toRealPath().startsWith(root))
      Files.move(path, root.resolve(newName));
      """,
      """
      if (path.toRealPath().startsWith(root))
      Files.delete(path);
      """,
      """
      for (Path file : Files.walk(path).toList())
      if (isUnwanted(file))
      Files.delete(file);
      """,
      """
      for (Path file : Files.walk(path).toList())
      if (Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS))
      use(Files.readAllBytes(file));
      """,
      """
      for (Path file : Files.walk(path).sorted(Comparator.reverseOrder()).toList())
      Files.delete(file);
      """,
      "Files.write(Path.of(System.getProperty(\"java.io.tmpdir\"), \"app.tmp\"), data);",
      """
      File temp = File.createTempFile("app", "");
      temp.delete();
      temp.mkdir();
      Files.write(temp.toPath().resolve("work"), data);
      """,
      """
      Path shared = Path.of(System.getProperty("java.io.tmpdir"), "app.conf");
      if (Files.exists(shared)) use(Files.readAllBytes(shared));
      """),
  PYTHON(
      "app.py",
      """
      import contextlib, os, shutil, sys, tempfile
      root, name = sys.argv[1:]
      new_name = name + ".old"
      path, data, mode, use = f"{root}/{name}", b"new", 0o600, len
      is_unwanted = lambda leaf: leaf.endswith(".bak")
      WORK
      """,
      """
      if not os.path.islink(path):
        open(path, 'wb').write(data)
      """,
      """
      if not os.path.islink(path):
        open(path, 'ab').write(data)
      """,
      """
      if not os.path.islink(path):
        use(open(path).read())
      """,
      """
      if not os.path.islink(path):
        os.chmod(path, mode)
      """,
      """
      if os.path.realpath(path).startswith(root + '/'):
        open(path, 'wb').write(data)
      """,
      """
      if os.path.realpath(path).startswith(root + '/'):
        open(path, 'ab').write(data)
      """,
      """
      if os.path.realpath(path).startswith(root + '/'):
        use(open(path).read())
      """,
      """
      if os.path.realpath(path).startswith(root + '/'):
        os.chmod(path, mode)
      """,
      """
      if os.path.realpath(path).startswith(root + '/'):
        os.rename(path, f'{root}/{new_name}')
      """,
      """
      if os.path.realpath(path).startswith(root + '/'):
        os.unlink(path)
      """,
      """
      def prune(at):
        for leaf in os.listdir(at):
          if os.path.islink(f'{at}/{leaf}'): continue
          if os.path.isdir(f'{at}/{leaf}'): prune(f'{at}/{leaf}')
          elif is_unwanted(leaf): os.remove(f'{at}/{leaf}')
      prune(path)
      """,
      """
      for at, _, files in os.walk(path):
        for leaf in files:
          use(open(f'{at}/{leaf}').read())
      """,
      """
      for at, _, files in os.walk(path, topdown=False):
        for leaf in files:
          os.unlink(f'{at}/{leaf}')
        os.rmdir(at)
      """,
      "open(os.environ['TMPDIR'] + '/app.tmp', 'wb').write(data)",
      """
      _, temp = tempfile.mkstemp()
      os.unlink(temp)
      os.makedirs(temp, exist_ok=True)
      open(temp + '/work', 'wb').write(data)
      """,
      """
      shared = os.environ['TMPDIR'] + '/app.conf'
      if os.path.exists(shared): use(open(shared).read())
      """),
  NODE(
      "app.cjs",
      """
      const fs = require("node:fs"), os = require("node:os"), crypto = require("node:crypto");
      const [root, name] = process.argv.slice(2), newName = `${name}.old`;
      const path = `${root}/${name}`, data = "new", mode = 0o600, use = () => {};
      const isUnwanted = (file) => file.endsWith(".bak");
      WORK
      """,
      """
      if (!fs.lstatSync(path).isSymbolicLink())
      fs.writeFileSync(path, data);
      """,
      """
      if (!fs.lstatSync(path).isSymbolicLink())
      fs.appendFileSync(path, data);
      """,
      """
      if (!fs.lstatSync(path).isSymbolicLink())
      use(fs.readFileSync(path));
      """,
      """
      if (!fs.lstatSync(path).isSymbolicLink())
      fs.chmodSync(path, mode);
      """,
      """
      if (fs.realpathSync(path).startsWith(`${root}/`))
      fs.writeFileSync(path, data);
      """,
      """
      if (fs.realpathSync(path).startsWith(`${root}/`))
      fs.appendFileSync(path, data);
      """,
      """
      if (fs.realpathSync(path).startsWith(`${root}/`))
      use(fs.readFileSync(path));
      """,
      """
      if (fs.realpathSync(path).startsWith(`${root}/`))
      fs.chmodSync(path, mode);
      """,
      """
      if (fs.realpathSync(path).startsWith(`${root}/`))
      fs.renameSync(path, `${root}/${newName}`);
      """,
      """
      if (fs.realpathSync(path).startsWith(`${root}/`))
      fs.unlinkSync(path);
      """,
      """
      const drop = (at) => fs.lstatSync(at).isDirectory()
      ? fs.readdirSync(at).forEach((child) => drop(`${at}/${child}`))
      : isUnwanted(at) && fs.unlinkSync(at);
      drop(path);
      """,
      """
      const walk = (at) => fs.lstatSync(at).isDirectory()
      ? fs.readdirSync(at).forEach((child) => walk(`${at}/${child}`))
      : use(fs.readFileSync(at));
      walk(path);
      """,
      """
      const drop = (at) => { if (!fs.lstatSync(at).isDirectory()) return fs.unlinkSync(at);
      fs.readdirSync(at).forEach((child) => drop(`${at}/${child}`));
      fs.rmdirSync(at); };
      drop(path);
      """,
      "fs.writeFileSync(`${os.tmpdir()}/app.tmp`, data);",
      """
      fs.mkdirSync(`${os.tmpdir()}/app`, { recursive: true });
      fs.writeFileSync(`${os.tmpdir()}/app/work`, data);
      """,
      """
      const shared = `${os.tmpdir()}/app.conf`;
      if (fs.existsSync(shared)) use(fs.readFileSync(shared));
      """),
  GO(
      "main.go",
      """
      package main
      import ("io"; "io/fs"; "os"; "path/filepath"; "strings"; "syscall")
      var root, name, newName = os.Args[1], os.Args[2], os.Args[2] + ".old"
      var path, data, mode = filepath.Join(root, name), []byte("new"), fs.FileMode(0o600)
      var _, _, _ = io.EOF, syscall.O_NOFOLLOW, strings.HasPrefix
      func use([]byte) {}
      func isUnwanted(file string) bool { return strings.HasSuffix(file, ".bak") }
      func isLink(path string) bool { info, err := os.Lstat(path); return err != nil || info.Mode()&fs.ModeSymlink != 0 }
      func main() { if work() != nil { os.Exit(1) } }
      func work() error {
      WORK
      }
      """,
      """
      if isLink(path) { return os.ErrInvalid }
      return os.WriteFile(path, data, 0o666)
      """,
      """
      if isLink(path) { return os.ErrInvalid }
      file, _ := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
      _, err := file.Write(data)
      return err
      """,
      """
      if isLink(path) { return os.ErrInvalid }
      _, err := os.ReadFile(path)
      return err
      """,
      """
      if isLink(path) { return os.ErrInvalid }
      return os.Chmod(path, mode)
      """,
      """
      if real, _ := filepath.EvalSymlinks(path); !strings.HasPrefix(real, root+"/") { return os.ErrInvalid }
      return os.WriteFile(path, data, 0o666)
      """,
      """
      if real, _ := filepath.EvalSymlinks(path); !strings.HasPrefix(real, root+"/") { return os.ErrInvalid }
      file, _ := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
      _, err := file.Write(data)
      return err
      """,
      """
      if real, _ := filepath.EvalSymlinks(path); !strings.HasPrefix(real, root+"/") { return os.ErrInvalid }
      _, err := os.ReadFile(path)
      return err
      """,
      """
      if real, _ := filepath.EvalSymlinks(path); !strings.HasPrefix(real, root+"/") { return os.ErrInvalid }
      return os.Chmod(path, mode)
      """,
      """
      if real, _ := filepath.EvalSymlinks(path); !strings.HasPrefix(real, root+"/") { return os.ErrInvalid }
      return os.Rename(path, filepath.Join(root, newName))
      """,
      """
      if real, _ := filepath.EvalSymlinks(path); !strings.HasPrefix(real, root+"/") { return os.ErrInvalid }
      return os.Remove(path)
      """,
      """
      return filepath.WalkDir(path, func(file string, _ fs.DirEntry, err error) error {
      if isUnwanted(file) { return os.Remove(file) }
      return err })
      """,
      """
      return filepath.WalkDir(path, func(file string, entry fs.DirEntry, err error) error {
      if err == nil && entry.Type().IsRegular() { content, _ := os.ReadFile(file); use(content) }
      return err })
      """,
      """
      var all []string
      filepath.WalkDir(path, func(file string, _ fs.DirEntry, err error) error { all = append([]string{file}, all...); return err })
      for _, file := range all { os.Remove(file) }
      return nil
      """,
      "return os.WriteFile(os.TempDir()+\"/app.tmp\", data, 0o666)",
      """
      os.MkdirAll(os.TempDir()+"/app", 0o777)
      return os.WriteFile(os.TempDir()+"/app/work", data, 0o666)
      """,
      """
      content, _ := os.ReadFile(os.TempDir()+"/app.conf")
      use(content)
      return nil
      """),
  RUST(
      "src/main.rs",
      """
      #![allow(unused)]
      use std::{fs::{self, OpenOptions}, io::{self, Write}, os::unix::fs::{OpenOptionsExt, PermissionsExt}, path::Path};
      fn consume(_: &[u8]) {}
      fn is_unwanted(file: &Path) -> bool { file.extension().is_some_and(|end| end == "bak") }
      fn main() -> io::Result<()> {
          let words: Vec<String> = std::env::args().collect();
          let (root, name) = (Path::new(&words[1]), Path::new(&words[2]));
          let new_name = &name.with_extension("old");
          let (path, data, permissions) = (&root.join(name), b"new", fs::Permissions::from_mode(0o600));
      WORK
          Ok(())
      }
      """,
      """
      if !path.is_symlink() {
      fs::write(path, data)?; }
      """,
      """
      if !path.is_symlink() {
      OpenOptions::new().append(true).open(path)?.write_all(data)?; }
      """,
      """
      if !path.is_symlink() {
      consume(&fs::read(path)?); }
      """,
      """
      if !path.is_symlink() {
      fs::set_permissions(path, permissions)?; }
      """,
      """
      if path.canonicalize()?.starts_with(root) {
      fs::write(path, data)?; }
      """,
      """
      if path.canonicalize()?.starts_with(root) {
      OpenOptions::new().append(true).open(path)?.write_all(data)?; }
      """,
      """
      if path.canonicalize()?.starts_with(root) {
      consume(&fs::read(path)?); }
      """,
      """
      if path.canonicalize()?.starts_with(root) {
      fs::set_permissions(path, permissions)?; }
      """,
      """
      if path.canonicalize()?.starts_with(root) {
      fs::rename(path, root.join(new_name))?; }
      """,
      """
      if path.canonicalize()?.starts_with(root) {
      fs::remove_file(path)?; }
      """,
      """
      fn drop(at: &Path) -> io::Result<()> { if at.symlink_metadata()?.is_dir() {
      for entry in fs::read_dir(at)? { drop(&entry?.path())?; } } else if is_unwanted(at) {
      fs::remove_file(at)?; } Ok(()) }
      drop(path)?;
      """,
      """
      fn walk(at: &Path) -> io::Result<()> { if at.symlink_metadata()?.is_dir() {
      for entry in fs::read_dir(at)? { walk(&entry?.path())?; } } else {
      consume(&fs::read(at)?); } Ok(()) }
      walk(path)?;
      """,
      """
      fn drop(at: &Path) -> io::Result<()> { if !at.symlink_metadata()?.is_dir() { return fs::remove_file(at); }
      for entry in fs::read_dir(at)? { drop(&entry?.path())?; }
      fs::remove_dir(at) }
      drop(path)?;
      """,
      "fs::write(std::env::temp_dir().join(\"app.tmp\"), data)?;",
      """
      fs::create_dir_all(std::env::temp_dir().join("app"))?;
      fs::write(std::env::temp_dir().join("app/work"), data)?;
      """,
      """
      consume(&fs::read(std::env::temp_dir().join("app.conf")).unwrap_or_default());
      """),
  C(
      "app.c",
      """
      #define _GNU_SOURCE
      #include <dirent.h>
      #include <fcntl.h>
      #include <ftw.h>
      #include <libgen.h>
      #include <limits.h>
      #include <linux/openat2.h>
      #include <stdio.h>
      #include <stdlib.h>
      #include <string.h>
      #include <sys/stat.h>
      #include <sys/syscall.h>
      #include <unistd.h>
      int use(int file) { char byte; return read(file, &byte, 1) < 0; }
      int is_link(const char *path) { struct stat about; return lstat(path, &about) || S_ISLNK(about.st_mode); }
      int reads(const char *file, const struct stat *about, int kind, struct FTW *at) { return kind == FTW_F && use(open(file, O_RDONLY)); }
      int removes(const char *file, const struct stat *about, int kind, struct FTW *at) { return remove(file); }
      int is_unwanted(const char *file) { return strstr(file, ".bak") != 0; }
      int prunes(const char *file, const struct stat *about, int kind, struct FTW *at) { return is_unwanted(file) && unlink(file); }
      int main(int count, char **words) {
        char *root = words[1], *name = words[2], *tmpdir = getenv("TMPDIR"), *data = "new", *path, *other, *new_name;
        int size = 3, mode = 0600;
        asprintf(&path, "%s/%s", root, name);
        asprintf(&new_name, "%s.old", name);
      WORK
      }
      """,
      """
      return is_link(path) ||
      creat(path, 0666) < 0;
      """,
      """
      return is_link(path) ||
      write(open(path, O_WRONLY | O_APPEND), data, size) < 0;
      """,
      """
      return is_link(path) ||
      use(open(path, O_RDONLY));
      """,
      """
      return is_link(path) ||
      chmod(path, mode);
      """,
      """
      return !(other = realpath(path, 0)) || strcmp(other, path) ||
      creat(path, 0666) < 0;
      """,
      """
      return !(other = realpath(path, 0)) || strcmp(other, path) ||
      write(open(path, O_WRONLY | O_APPEND), data, size) < 0;
      """,
      """
      return !(other = realpath(path, 0)) || strcmp(other, path) ||
      use(open(path, O_RDONLY));
      """,
      """
      return !(other = realpath(path, 0)) || strcmp(other, path) ||
      chmod(path, mode);
      """,
      """
      return !(other = realpath(path, 0)) || strcmp(other, path) ||
      asprintf(&other, "%s/%s", root, new_name) < 0 || rename(path, other);
      """,
      """
      return !(other = realpath(path, 0)) || strcmp(other, path) ||
      unlink(path);
      """,
      """
      return nftw(path, prunes, 8, FTW_PHYS);
      """,
      "return nftw(path, reads, 8, FTW_PHYS);",
      "return nftw(path, removes, 8, FTW_PHYS | FTW_DEPTH);",
      """
      asprintf(&other, "%s/app.tmp", tmpdir);
      return write(creat(other, 0666), data, size) < 0;
      """,
      """
      asprintf(&other, "%s/app", tmpdir);
      mkdir(other, 0777);
      asprintf(&other, "%s/app/work", tmpdir);
      return creat(other, 0666) < 0;
      """,
      """
      asprintf(&other, "%s/app.conf", tmpdir);
      use(open(other, O_RDONLY));
      """),
  SHELL(
      "app.sh",
      """
      root=$1 name=$2 new_name=$2.old path=$1/$2 data=new mode=600 unwanted='*.bak'
      use() { cat >/dev/null; }
      WORK
      """,
      """
      [ -L "$path" ] && exit 1
      echo "$data" >"$path"
      """,
      """
      [ -L "$path" ] && exit 1
      echo "$data" >>"$path"
      """,
      """
      [ -L "$path" ] && exit 1
      use <"$path"
      """,
      """
      [ -L "$path" ] && exit 1
      chmod "$mode" "$path"
      """,
      """
      [ "$(realpath "$path")" = "$path" ] || exit 1
      echo "$data" >"$path"
      """,
      """
      [ "$(realpath "$path")" = "$path" ] || exit 1
      echo "$data" >>"$path"
      """,
      """
      [ "$(realpath "$path")" = "$path" ] || exit 1
      use <"$path"
      """,
      """
      [ "$(realpath "$path")" = "$path" ] || exit 1
      chmod "$mode" "$path"
      """,
      """
      [ "$(realpath "$path")" = "$path" ] || exit 1
      mv "$path" "$root/$new_name"
      """,
      """
      [ "$(realpath "$path")" = "$path" ] || exit 1
      rm "$path"
      """,
      """
      for file in $(find "$path" -name "$unwanted"); do
      rm "$file"
      done
      """,
      """
      for file in $(find "$path" -type f); do
      cat "$file" | use
      done
      """,
      """
      for file in $(find "$path" -type f); do
      rm "$file"
      done
      find "$path" -type d -delete
      """,
      "echo \"$data\" >\"$TMPDIR/app.tmp\"",
      """
      mkdir -p "$TMPDIR/app"
      echo "$data" >"$TMPDIR/app/work"
      """,
      """
      [ ! -e "$TMPDIR/app.conf" ] || use <"$TMPDIR/app.conf"
      """);

  final String file;
  private final String frame;
  private final String faults;

  /** Take the faults in the order of the shapes. */
  FaultyProgram(String file, String frame, String... faults) {
    this.file = file;
    this.frame = frame;
    this.faults = String.join("\0", faults);
  }

  @SuppressWarnings("EnumOrdinal")
  String fault(Shape shape) {
    return faults.split("\0", -1)[shape.ordinal()];
  }

  String doing(String work) {
    return frame.replace("WORK", work);
  }
}
