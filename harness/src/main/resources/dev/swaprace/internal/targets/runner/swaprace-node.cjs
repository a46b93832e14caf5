// The plug-in for node:test. That has no hook which leaves other programs alone, so this wraps
// methods of its Test class, which it gets from the first test's async resource.
"use strict";
const tests = require("./swaprace-tests.cjs");

const own = tests.thisProcess("node");
const speaker = tests.speaker(own, (script) =>
  tests.server({ runner: "node", flags: flags(), script, words: [] }),
);
const LAST = "swaprace: the end of a run";
const inOneProcess = process.execArgv.includes("--test") && !process.env.NODE_TEST_CONTEXT;
const ids = new WeakMap();

// A process that serves has one such run after another.
const newRun = (only, ended) => ({ only, ended, nameOf: tests.namer(own) });
let current;
let root;
let atLast;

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
  return (inOneProcess && test?.loc?.file) || process.argv[1] || "";
}

// Give the id of a test that can run alone. A subtest belongs to its parent.
function idOf(test) {
  if (test.constructor.name !== "Test" || !test.parent || test.name === LAST) return undefined;
  const names = [test.name];
  for (let above = test.parent; above.parent; above = above.parent) {
    if (above.constructor.name !== "Suite") return undefined;
    names.unshift(above.name);
  }
  return current.nameOf(fileOf(test), names);
}

function failureOf(test) {
  const inner = test.subtests?.find(({ error }) => error);
  return inner ? failureOf(inner) : (test.error?.cause ?? test.error ?? "it was skipped");
}

function wrap(prototype) {
  const { createSubtest, run, postRun } = prototype;
  // Even to skip a test takes a millisecond, and a file may have hundreds.
  prototype.createSubtest = function (type, name, ...rest) {
    const isNeedless =
      current.only &&
      type.name === "Test" &&
      (this === root || this.constructor.name === "Suite") &&
      typeof name === "string" &&
      name !== LAST &&
      !current.only.includes(name);
    return isNeedless
      ? { root, start: async () => {} }
      : createSubtest.call(this, type, name, ...rest);
  };
  prototype.run = function (...args) {
    const id = idOf(this);
    const { only } = current;
    if (id && only && id !== only) {
      this.skip();
      this.fn = () => {};
    } else if (id && !this.skipped) {
      ids.set(this, id);
      speaker.start(id, fileOf(this));
    }
    return run.apply(this, args);
  };
  prototype.postRun = function (...args) {
    const id = ids.get(this);
    if (ids.delete(this)) {
      const passed = this.passed && !this.subtests?.some((inner) => inner.error && !inner.isTodo);
      const outcome = this.skipped || this.isTodo ? "skipped" : passed ? "passed" : "failed";
      speaker.end(id, fileOf(this), outcome, outcome === "passed" ? "" : failureOf(this));
      current.ended?.();
    }
    if (this.name === LAST) atLast();
    return postRun.apply(this, args);
  };
}

const hook = require("node:async_hooks").createHook({
  init(_id, type, _trigger, resource) {
    if (type !== "Test" || resource.constructor.name !== "Test") return;
    hook.disable();
    root = resource;
    // A file that Node loads first may make the root before any test is asked for.
    current ??= newRun(tests.isServing ? undefined : tests.only());
    wrap(resource.constructor.prototype);
    speaker.begin(fileOf());
  },
});
hook.enable();

// Wait for the file's other tests, and do what their root leaves for the end of the process.
async function finishFile() {
  await new Promise((reached) => {
    atLast = reached;
    require("node:test")(LAST, { skip: true });
  });
  try {
    await root.runHook("after", root.getRunArgs());
  } catch {
    // Under attack a clean-up may fail, and the test's outcome is known by now.
  }
  for (const [kind, hooks] of Object.entries(root.hooks)) {
    root.hooks[kind] = Array.isArray(hooks) ? [] : 0;
  }
}

// The first run starts the file as Node would, so a process that serves once is like any other.
exports.serve = (file) => {
  const { settled, watch } = require("./swaprace-reuse.cjs");
  const isReusable = watch(/swaprace-node\.cjs/);
  const modules = require("./swaprace-reload.cjs").reloader();
  const start = async () => {
    require("node:module").runMain(file);
    if (!require.cache[file]) await import(require("node:url").pathToFileURL(file));
  };
  // If a file that Node loads first has made the root, its hooks are not made again.
  const servesOnce = root !== undefined;
  let runs = 0;
  return tests.serve(async () => {
    // A test that nothing can end any more is cancelled only if Node has no other work.
    process.stdin.unref();
    const ended = new Promise((end) => {
      current = newRun(tests.only(), end);
    });
    await Promise.all([runs++ > 0 ? modules.load(file) : start(), ended]);
    await finishFile();
    process.stdin.ref();
    await settled();
    modules.forget();
    return isReusable() && !servesOnce;
  });
};
