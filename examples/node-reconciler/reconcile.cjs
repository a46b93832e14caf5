// Keep ROOT/KEY/SKILL.md in step with the served skills. Node has no *at calls.
// Usage: reconcile.cjs vulnerable|fixed ROOT [KEY=TEXT]...
const fs = require("node:fs");

const { O_DIRECTORY, O_NOFOLLOW, O_NONBLOCK } = fs.constants;
const [version, path, ...skills] = process.argv.slice(2);

/** Open a directory, and return the prefix that its children are named by. */
function enter(directory) {
  const descriptor = fs.openSync(directory, O_DIRECTORY | O_NOFOLLOW);
  // The vulnerable version compares and then uses the path. With the root
  // swapped, both sides of the comparison see the decoy, and agree.
  const prefix = version === "fixed" ? `/proc/self/fd/${descriptor}/` : `${directory}/`;
  const there = version === "fixed" ? fs.statSync(prefix) : fs.lstatSync(directory);
  if (there.ino !== fs.fstatSync(descriptor).ino)
    throw new Error("a directory changed while it was opened");
  return prefix;
}

function replace(file, text) {
  const temporary = `${file}.${Math.random().toString(36).slice(2)}`;
  fs.writeFileSync(temporary, text, { flag: "wx", mode: 0o600 });
  fs.renameSync(temporary, file);
}

function unless(code, action) {
  try {
    return action();
  } catch (error) {
    if (error.code !== code) throw error;
  }
}

function readKeys(file) {
  const descriptor = fs.openSync(file, O_NOFOLLOW | O_NONBLOCK);
  if (!fs.fstatSync(descriptor).isFile()) throw new Error("the manifest is not a regular file");
  return fs
    .readFileSync(descriptor, "utf8")
    .split("\n")
    .filter((key) => /^\w+$/.test(key));
}

const served = new Map(skills.map((skill) => skill.split("=")));
const root = enter(path);
const managed = new Set(unless("ENOENT", () => readKeys(`${root}.manifest`)));
for (const key of new Set([...managed, ...served.keys()])) {
  unless("EEXIST", () => fs.mkdirSync(root + key));
  const file = `${enter(root + key)}SKILL.md`;
  if (!served.has(key)) {
    unless("ENOENT", () => fs.unlinkSync(file));
    unless("ENOTEMPTY", () => fs.rmdirSync(root + key));
    managed.delete(key);
  } else if (managed.has(key) || !fs.lstatSync(file, { throwIfNoEntry: false })) {
    replace(file, served.get(key));
    managed.add(key);
  }
}
replace(`${root}.manifest`, [...managed].join("\n"));
