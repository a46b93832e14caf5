// The plug-in for mocha. It listens to the Runner class, in mocha's process and in its workers.
"use strict";
const { EventEmitter } = require("node:events");
const { readFileSync } = require("node:fs");
const { resolve } = require("node:path");
const tests = require("./swaprace-tests.cjs");

const MOCHAS = /\/mocha\/(bin\/_?mocha(\.js)?|lib\/cli\/cli\.js)$/;
const WORKER = /\/mocha\/lib\/nodejs\/worker\.c?js$/;
const isMochas = (script) => MOCHAS.test(script);

// A rerun's last word names the files that it need not load, unless their tests are asked for.
const UNNEEDED = "--swaprace-unneeded=";
const unneeded = process.argv.at(-1)?.startsWith(UNNEEDED)
  ? JSON.parse(process.argv.pop().slice(UNNEEDED.length))
  : [];

// A file with no test, or with a hook outside any suite, sets something up for the others.
function filesWithOnlyTests(root) {
  const files = new Set();
  root.eachTest((test) => files.add(test.file));
  for (const kind of ["beforeAll", "beforeEach", "afterEach", "afterAll"]) {
    for (const hook of root.getHooks(kind)) files.delete(hook.file);
  }
  return [...files];
}

const needed = (files) =>
  files.filter(
    (file) => tests.loadsAllFiles || file === tests.served() || !unneeded.includes(file),
  );

function keep(suite, wanted) {
  suite.tests = suite.tests.filter(wanted);
  suite._onlyTests = suite._onlyTests.filter(wanted);
  for (const inner of suite.suites) keep(inner, wanted);
}

// The tests that have passed in this process with no unhandled rejection.
const withoutRejection = new Set();
const AFTER_REJECTION_MILLIS = 100;

// Under attack, an assertion in a callback often fails inside a promise. The test can then never end,
// and mocha would wait out its whole time-out in each run.
function endSoonAfterRejection(runner, id) {
  const { unhandled } = runner;
  let rejected = false;
  runner.on("pass", () => rejected || withoutRejection.add(id));
  runner.unhandled = (...args) => {
    rejected = true;
    if (withoutRejection.has(id)) runner.currentRunnable?.timeout(AFTER_REJECTION_MILLIS);
    return unhandled?.(...args);
  };
}

const inSeries = (words) => [
  ...words.filter((word) => !/^(-p|--parallel)$/.test(word)),
  "--no-parallel",
  "--exit",
];

function listen(runner, leader) {
  const nameOf = tests.namer(leader);
  const ids = new Map();
  runner.suite.eachTest((test) => ids.set(test, nameOf(test.file ?? "", test.titlePath())));
  const files = filesWithOnlyTests(runner.suite);
  const speaker = tests.speaker(leader, () => [
    ...leader.flags,
    leader.script,
    ...(isMochas(leader.script) ? inSeries(leader.words) : leader.words),
    UNNEEDED + JSON.stringify(files),
  ]);
  const only = tests.only();
  if (only) keep(runner.suite, (test) => ids.get(test) === only);
  if (tests.isServing) endSoonAfterRejection(runner, only);

  const on = (event, say) =>
    runner.on(event, (test, error) => {
      const id = ids.get(test.retriedTest?.() ?? test);
      if (id) say(id, test.file ?? "", error);
    });
  for (const event of ["hook end", "test end"])
    runner.on(event, () => process.emit("swaprace:apart"));
  speaker.begin(files[0] ?? "");
  on("test", (id, file) => speaker.start(id, file));
  on("pass", (id, file) => speaker.end(id, file, "passed"));
  on("pending", (id, file) => speaker.end(id, file, "skipped", "it was skipped"));
  on("fail", (id, file, error) => speaker.end(id, file, "failed", error));
  on("retry", (id, file, error) => speaker.end(id, file, "failed", error));
}

// Run the tests again on request, each time with the project's modules loaded afresh.
function serve(first, files, load) {
  const { settled, watch } = require("./swaprace-reuse.cjs");
  const isReusable = watch(/\/node_modules\/mocha\//);
  const modules = require("./swaprace-reload.cjs").reloader();
  const anew = async () => {
    const mocha = new first.constructor(first.options).lazyLoadFiles(true);
    for (const file of needed(files)) {
      mocha.suite.emit("pre-require", globalThis, file, mocha);
      mocha.suite.emit("require", await modules.load(file), file, mocha);
      mocha.suite.emit("post-require", globalThis, file, mocha);
    }
    return mocha;
  };
  let runs = 0;
  const run = async () => {
    if (runs === 0) await load();
    const mocha = runs++ === 0 ? first : await anew();
    await new Promise((ended) => mocha.run(ended));
    await settled();
    const again = isReusable();
    // Mocha would drop the files of tests first, and so hide how they were loaded.
    modules.forget();
    mocha.dispose();
    return again;
  };
  return tests.serve(run, { turns: true });
}

function plugIn(leader, library) {
  const loaded = require(library);
  const Mocha = loaded.default ?? loaded;
  const { run } = Mocha.Runner.prototype;
  Mocha.Runner.prototype.run = function (...args) {
    listen(this, leader);
    return run.apply(this, args);
  };
  // Before version 7.2 mocha cannot clean up after a run, so a process serves once.
  const lives = tests.isServing && Mocha.prototype.dispose;
  const { loadFilesAsync, run: runAll } = Mocha.prototype;
  let files;
  const prepare = (mocha) => {
    files = mocha.files.map((file) => resolve(file));
    tests.setUpBy(files);
    mocha.files = needed(files);
  };
  Mocha.prototype.loadFilesAsync = function (...args) {
    prepare(this);
    const load = () => loadFilesAsync.apply(this, args);
    return lives ? serve(this, files, load) : load();
  };
  Mocha.prototype.run = function (...args) {
    const loadsFiles = !files;
    if (loadsFiles) prepare(this);
    if (!tests.isServing || (lives && !loadsFiles)) return runAll.apply(this, args);
    if (lives) serve(this, files, () => {});
    else tests.serve(() => new Promise((ended) => runAll.call(this, () => ended(false))));
    // A script may listen to the runner that it gets.
    return new EventEmitter();
  };
}

// Find a script of the project's own that uses mocha as a library, and that library.
function ownScript() {
  try {
    const script = require.resolve(process.argv[1]);
    const asks = /(require\(|from )["']mocha["']/.test(readFileSync(script, "utf8"));
    return asks && [script, require.resolve("mocha", { paths: [script] })];
  } catch {
    return undefined; // It has no script, or no mocha.
  }
}

if (
  tests.leadIf("mocha", MOCHAS) ||
  (isMochas(tests.leader("mocha")?.script ?? "") && WORKER.test(process.argv[1]))
) {
  const leader = tests.leader("mocha");
  plugIn(leader, leader.script.replace(/\/(bin|lib\/cli)\/[^/]*$/, ""));
} else if (!tests.isLed()) {
  const [script, library] = ownScript() || [];
  if (script) {
    tests.lead("mocha", script);
    tests.setUpBy(script);
    plugIn(tests.leader("mocha"), library);
  }
}
