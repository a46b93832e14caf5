// The plug-in for node:test. That has no hook which leaves other programs alone, so this wraps two
// methods of its Test class, which it gets from the first test's async resource.
"use strict";
const tests = require("./swaprace-tests.cjs");

const own = tests.thisProcess("node");
const nameOf = tests.namer(own);
const speaker = tests.speaker(own, (file) => [...flags(), file]);
const inOneProcess = process.execArgv.includes("--test") && !process.env.NODE_TEST_CONTEXT;
const ids = new WeakMap();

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
  if (test.constructor.name !== "Test" || !test.parent) return undefined;
  const names = [test.name];
  for (let above = test.parent; above.parent; above = above.parent) {
    if (above.constructor.name !== "Suite") return undefined;
    names.unshift(above.name);
  }
  return nameOf(fileOf(test), names);
}

function failureOf(test) {
  const inner = test.subtests?.find(({ error }) => error);
  return inner ? failureOf(inner) : (test.error?.cause ?? test.error ?? "it was skipped");
}

function wrap(prototype, only) {
  const { run, postRun } = prototype;
  prototype.run = function (...args) {
    const id = idOf(this);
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
    }
    return postRun.apply(this, args);
  };
}

const hook = require("node:async_hooks").createHook({
  init(_id, type, _trigger, resource) {
    if (type !== "Test" || resource.constructor.name !== "Test") return;
    hook.disable();
    wrap(resource.constructor.prototype, tests.only());
    speaker.begin(fileOf());
  },
});
hook.enable();
