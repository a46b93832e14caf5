// What the plug-ins for Node's test runners share. They tell Swaprace when each test starts and
// ends, by looking for a path that does not exist. RunnerPlugins.java is the other end.
"use strict";
const { accessSync, openSync, readFileSync, readSync, realpathSync, writeFileSync, writeSync } =
  require("node:fs");
const { basename, relative } = require("node:path");
const { parse, stringify } = JSON;
const { setTimeout } = globalThis;

const MARK = "/proc/self/swaprace-test:";
const MOST_TO_EXIT_MILLIS = 1000;
const LEADER = "SWAPRACE_TEST_LEADER";
const { SWAPRACE_TEST_ONLY, SWAPRACE_TEST_SERVE, SWAPRACE_TEST_SCRATCH, TMPDIR } = process.env;
const WANTED = `${SWAPRACE_TEST_SCRATCH}/wanted-test`;

function announce(said) {
  const nothing = { runner: "", leader: 0, command: [], id: "", name: "", file: "", failure: "" };
  try {
    accessSync(MARK + stringify({ ...nothing, outcome: "passed", ...said }));
  } catch {
    // The path never exists.
  }
}

exports.scratch = SWAPRACE_TEST_SCRATCH;

// Name files that a runner loads to set tests up. They are test code, whatever their names.
exports.setUpBy = (...files) => {
  for (const file of files.flat()) if (typeof file === "string") announce({ event: "setup", file });
};

// Give the id of the one test to run, if there is one.
exports.only = () => (SWAPRACE_TEST_SERVE ? parse(readFileSync(WANTED)).id : SWAPRACE_TEST_ONLY);

// Say whether this process runs tests on request, or works for one that does.
exports.isServing = SWAPRACE_TEST_SERVE !== undefined;

// Say whether its one run must take in the timers that are left, and the handlers of its exit.
exports.runsToExit = "SWAPRACE_TEST_TO_EXIT" in process.env;

// Say whether a test needs what the other files of tests load.
exports.loadsAllFiles = "SWAPRACE_TEST_ALL_FILES" in process.env;

function endByItself() {
  process.stdin.unref();
  setTimeout(process.exit, MOST_TO_EXIT_MILLIS).unref();
}

// Describe this process, as one that a rerun starts again.
exports.thisProcess = (runner, script) => ({
  runner,
  script,
  pid: process.pid,
  directory: process.cwd(),
  flags: process.execArgv,
  words: process.argv.slice(2),
});

// Have this process stand for its workers.
exports.lead = (runner, script) => {
  process.env[LEADER] = stringify(exports.thisProcess(runner, script));
};

// Lead if this process runs a runner's script, and say whether it does.
exports.leadIf = (runner, scripts) => {
  const given = process.argv[1] ?? "";
  if (!basename(given).includes(runner) && !scripts.test(given)) return false;
  try {
    const script = realpathSync(given);
    if (scripts.test(script)) exports.lead(runner, script);
    return scripts.test(script);
  } catch {
    // Node takes a script without its extension, but no runner is started so.
    return false;
  }
};

// Say whether any runner has started this process.
exports.isLed = () => LEADER in process.env;

// Describe the process that leads this one, if it is that runner's.
exports.leader = (runner) => {
  const leader = parse(process.env[LEADER] ?? "{}");
  return leader.runner === runner ? leader : undefined;
};

// Give a function that makes a test's id from its file, the names of its suites, and its own.
exports.namer = ({ directory }) => {
  const counts = new Map();
  return (file, names) => {
    const whole = [relative(directory, file), ...names].join(" > ");
    // Each run has another temp directory, and a name may be built from a path in it.
    const name = TMPDIR ? whole.split(TMPDIR).join("$TMPDIR") : whole;
    counts.set(name, (counts.get(name) ?? 0) + 1);
    return counts.get(name) === 1 ? name : `${name} #${counts.get(name)}`;
  };
};

// Give the means to speak of tests, given what Node needs to run a file's tests again.
exports.speaker = ({ runner, pid }, wordsFor) => {
  let described;
  const say = (event, id, file, more) => {
    const command = described === file ? [] : [process.execPath, ...wordsFor(file)];
    described = file;
    announce({ event, runner, leader: pid, command, id, name: id, file, ...more });
  };
  return {
    // The calls of a file's own hooks come before its first test.
    begin: (file) => say("start", "", file),
    start: (id, file) => say("start", id, file),
    end: (id, file, outcome, error) =>
      say("end", id, file, { outcome, failure: String(error?.stack ?? error ?? "") }),
  };
};

// Give what Node needs to start a runner's plug-in as a server of tests.
exports.server = ({ runner, flags, script, words }) => [
  ...flags,
  `${__dirname}/swaprace-serve.cjs`,
  runner,
  script,
  ...words,
];

let served = SWAPRACE_TEST_SERVE;

// Name the file whose tests are asked for.
exports.served = () => served;

// Run a file again for each test that Swaprace asks for. A run gives false if it must be the last.
// A request is a line of JSON: a test's id or, if the runner turns, another file and an id in that.
// If a worker may go on to the next request by itself, its run ends only when that worker does.
exports.serve = async (run, { turns = false, workerGoesOn = () => false } = {}) => {
  let count = 0;
  let running;
  let goesOn = await workerGoesOn(served);
  // A runner may swallow a rejection that nobody handles.
  const failed = (error) => {
    writeSync(2, `${error?.stack ?? error}\n`);
    process.exit(1);
  };
  const start = () => {
    running = served;
    run(served).then(ended, failed);
  };
  const ended = (more) => {
    if (exports.runsToExit) return endByItself();
    if (running !== served) return start();
    running = undefined;
    announce({ event: more === false ? "spent" : "done" });
    writeSync(1, "\n");
  };
  for await (const line of require("node:readline").createInterface({ input: process.stdin })) {
    const [id, file] = [parse(line)].flat().reverse();
    if (file) {
      served = file;
      goesOn = await workerGoesOn(file);
    }
    if (turns && count === 0) announce({ event: "turns" });
    writeFileSync(WANTED, stringify({ id, file: served, count: ++count, goesOn }));
    if (!running) start();
  }
  process.exit();
};

// In a worker that may go on, give a function that ends a run, waits for the next request, and says
// whether that is for the same file. It blocks, so that nothing happens while the sandbox is made anew.
exports.waiter = () => {
  const wanted = openSync(WANTED);
  const buffer = Buffer.alloc(1 << 16);
  const pause = new Int32Array(new SharedArrayBuffer(4));
  const read = () => {
    try {
      return parse(buffer.subarray(0, readSync(wanted, buffer, 0, buffer.length, 0)));
    } catch {
      return undefined; // It is being written.
    }
  };
  if (!read()?.goesOn) return undefined;
  return () => {
    const last = read();
    announce({ event: "done" });
    for (;;) {
      const next = read() ?? last;
      if (next.count !== last.count) return next.file === last.file;
      Atomics.wait(pause, 0, 0, 2);
    }
  };
};
