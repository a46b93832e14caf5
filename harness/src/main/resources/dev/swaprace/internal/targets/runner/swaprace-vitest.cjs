// The plug-in for vitest. Only a change to the project's configuration could load a hook into its
// workers, so this watches the task that a worker's state names as its current one.
"use strict";
const tests = require("./swaprace-tests.cjs");

const OUTCOMES = { pass: "passed", fail: "failed", skip: "skipped", todo: "skipped" };

// Name the tests of a suite, skip all but the one that is wanted, and say whether any is left.
function choose(suite, names, idOf, only) {
  const left = suite.tasks.filter((task) => {
    const path = [...names, task.name];
    const id = task.tasks ? undefined : idOf(task, path);
    const wanted = task.tasks ? choose(task, path, idOf, only) : id === only;
    if (only && !wanted) task.mode = "skip";
    return wanted;
  });
  return left.length > 0;
}

// A worker loads the project's modules afresh for each file on its list. Starting one costs several
// times as much, so its list is made to name the one file again for each request.
function repeatFile(state, hasBegun) {
  const next = tests.waiter();
  if (!next) return;
  class Repeating extends Array {
    *[Symbol.iterator]() {
      const isReusable = require("./swaprace-reuse.cjs").watch(/\/node_modules\/@?vitest\//);
      yield this[0];
      while (hasBegun() && isReusable() && next()) yield this[0];
    }
  }
  state.ctx.files = Repeating.from(state.ctx.files);
}

function watch(state, leader) {
  const speaker = tests.speaker(leader, () => tests.server(leader));
  tests.setUpBy(state.config?.setupFiles);
  const named = new WeakSet();
  const ids = new WeakMap();
  const running = new Set();
  const begun = [];
  if (tests.isServing) repeatFile(state, () => begun.pop());
  const turnTo = (task) => {
    for (const test of running) {
      const outcome = OUTCOMES[test.result?.state];
      if (outcome && running.delete(test)) {
        speaker.end(ids.get(test), test.file.filepath, outcome, test.result.errors?.[0]);
      }
    }
    const file = task?.file ?? task;
    if (file?.tasks?.length > 0 && !named.has(file)) {
      named.add(file);
      begun.push(file);
      const nameOf = tests.namer(leader);
      const idOf = (test, names) => ids.set(test, nameOf(file.filepath, names)).get(test);
      choose(file, [], idOf, tests.only());
      speaker.begin(file.filepath);
    }
    if (ids.has(task) && task.mode !== "skip" && !running.has(task)) {
      running.add(task);
      speaker.start(ids.get(task), file.filepath);
    }
  };
  let { current } = state;
  Object.defineProperty(state, "current", {
    configurable: true,
    get: () => current,
    set(task) {
      current = task;
      turnTo(task);
    },
  });
}

// Run a file's tests again on request.
exports.serve = async (script, words) => {
  const api = require("node:url").pathToFileURL(script.replace(/[^/]*$/, "dist/node.js"));
  const { createVitest, parseCLI } = await import(api);
  const { TMPDIR } = process.env;
  // The tests' temp directory is emptied after each run, and vitest keeps its transforms in one.
  Object.assign(process.env, { TMPDIR: tests.scratch, TEST: "true", VITEST: "true" });
  process.env.NODE_ENV ??= "test";
  const { options } = parseCLI(["vitest", ...words]);
  for (const name of "changed related shard exclude reporter outputFile ui".split(" ")) {
    delete options[name];
  }
  const vitest = await createVitest("test", {
    ...options,
    run: true,
    watch: false,
    isolate: true,
    cache: false,
    bail: 0,
    reporters: [{}],
    coverage: { enabled: false },
  });
  process.env.TMPDIR = TMPDIR;
  await tests.serve((file) => vitest.start([file]), {
    turns: true,
    // Several projects may hold the file, and each then has a worker.
    workerGoesOn: async (file) => (await vitest.globTestSpecifications?.([file]))?.length === 1,
  });
};

if (tests.leadIf("vitest", /\/vitest\/vitest\.mjs$/)) {
  // At a terminal it would go on to watch the files, and never end.
  if (!process.argv.includes("--run")) process.argv.push("--run");
} else if (tests.leader("vitest")) {
  const leader = tests.leader("vitest");
  let watched;
  require("node:async_hooks")
    .createHook({
      init() {
        const state = globalThis.__vitest_worker__;
        if (state && state !== watched) {
          watched = state;
          watch(state, leader);
        }
      },
    })
    .enable();
}
