// Loaded into Node by NODE_OPTIONS. It tells Swaprace when each test of node:test starts and ends,
// by looking for a path that does not exist, and can skip all tests but one. RunnerPlugins.java is
// the other end. node:test has no hook for this that leaves other programs alone, so it wraps two
// methods of the Test class, which it gets from the first test's async resource.
"use strict";
const { accessSync } = require("node:fs");
const { relative } = require("node:path");
const { stringify } = JSON;

const MARK = "/proc/self/swaprace-test:";
const only = process.env.SWAPRACE_TEST_ONLY;
const directory = process.cwd();
const environment = { ...process.env };
const ids = new WeakMap();
const counts = new Map();
let described;

function description(file) {
  const command = [process.execPath, ...flags(), file];
  const ofJvms = { classPath: [], properties: {}, parameters: {} };
  return { runner: "node", command, directory, environment, ...ofJvms };
}

function say(event, id, file, outcome, failure) {
  const process_ = described === file ? [] : [description(file)];
  described = file;
  try {
    accessSync(
      MARK + stringify({ event, id, name: id, file, outcome, failure, process: process_ }),
    );
  } catch {
    // The path never exists.
  }
}

// Every flag stays but those that would start another runner, or have it write files. A word that
// is no flag is the value of the one before it, since Node refuses a value that starts with a dash.
function flags() {
  const unwanted =
    /^--(test$|watch|(experimental-)?test-(coverage|reporter|rerun-failures|update-snapshots))/;
  let wanted = true;
  return process.execArgv.filter((word) => {
    if (word.startsWith("-")) wanted = !unwanted.test(word.replaceAll("_", "-"));
    return wanted;
  });
}

function fileOf(test) {
  const inOneProcess = process.execArgv.includes("--test") && !environment.NODE_TEST_CONTEXT;
  return (inOneProcess && test?.loc?.file) || process.argv[1] || "";
}

// Give the id of a test that can run alone. A subtest belongs to its parent.
function idOf(test) {
  if (test.constructor.name !== "Test" || !test.parent) return undefined;
  const names = [test.name];
  for (let above = test.parent; above.parent; above = above.parent) {
    if (above.constructor.name !== "Suite") return undefined;
    names.unshift(above.name);
  }
  const name = [relative(directory, fileOf(test)), ...names].join(" > ");
  counts.set(name, (counts.get(name) ?? 0) + 1);
  return counts.get(name) === 1 ? name : `${name} #${counts.get(name)}`;
}

function failureOf(test) {
  const own = test.subtests?.find((inner) => inner.error);
  if (own) return failureOf(own);
  const error = test.error?.cause ?? test.error ?? "it was skipped";
  return String(error.stack ?? error);
}

function wrap(prototype) {
  const { run, postRun } = prototype;
  prototype.run = function (...args) {
    const id = idOf(this);
    if (id && only && id !== only) {
      this.skip();
      this.fn = () => {};
    } else if (id && !this.skipped) {
      ids.set(this, id);
      say("start", id, fileOf(this), "passed", "");
    }
    return run.apply(this, args);
  };
  prototype.postRun = function (...args) {
    const id = ids.get(this);
    if (ids.delete(this)) {
      const passed = this.passed && !this.subtests?.some((inner) => inner.error && !inner.isTodo);
      const outcome = this.skipped || this.isTodo ? "skipped" : passed ? "passed" : "failed";
      say("end", id, fileOf(this), outcome, outcome === "passed" ? "" : failureOf(this));
    }
    return postRun.apply(this, args);
  };
}

const hook = require("node:async_hooks").createHook({
  init(_id, type, _trigger, resource) {
    if (type !== "Test" || resource.constructor.name !== "Test") return;
    hook.disable();
    wrap(resource.constructor.prototype);
    // The calls of a file's own hooks come before its first test.
    say("start", "", fileOf(), "passed", "");
  },
});
hook.enable();
