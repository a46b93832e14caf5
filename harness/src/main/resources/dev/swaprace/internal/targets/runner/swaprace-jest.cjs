// The plug-in for jest. It takes the events of jest-circus, in jest's process and in its workers.
"use strict";
const { createRequire } = require("node:module");
const tests = require("./swaprace-tests.cjs");

// A package manager may show each package only to those that depend on it.
function resolve(script, ...names) {
  return names.reduce((from, name) => createRequire(from).resolve(name), script);
}

function* testsIn(block, names) {
  for (const child of block.children) {
    if (child.type === "test") yield [child, [...names, child.name]];
    else yield* testsIn(child, [...names, child.name]);
  }
}

function listener(leader, file) {
  const speaker = tests.speaker(leader, () => tests.server(leader));
  const nameOf = tests.namer(leader);
  const ids = new Map();
  speaker.begin(file);
  return ({ name, test }, state) => {
    if (name === "run_start") {
      const only = tests.only();
      for (const [each, names] of testsIn(state.rootDescribeBlock, [])) {
        const id = nameOf(file, names);
        if (only && id !== only) each.mode = "skip";
        else ids.set(each, id);
      }
    } else if (name === "test_start" && ids.has(test)) {
      speaker.start(ids.get(test), file);
    } else if (name === "test_done" && ids.has(test)) {
      const [error] = test.errors.flat().filter(Boolean);
      speaker.end(ids.get(test), file, test.errors.length > 0 ? "failed" : "passed", error);
    } else if ((name === "test_skip" || name === "test_todo") && ids.has(test)) {
      speaker.end(ids.get(test), file, "skipped", "it was skipped");
    }
  };
}

function plugIn(leader) {
  const path = resolve(leader.script, "jest-cli", "jest-config", "jest-circus/runner");
  const loaded = require(path);
  const run = loaded.default ?? loaded;
  require.cache[path].exports = async (global, config, environment, runtime, file, ...rest) => {
    tests.setUpBy(config.setupFiles, config.setupFilesAfterEnv, config.testEnvironment);
    let listen = listener(leader, file);
    const theirs = environment.handleTestEvent?.bind(environment);
    environment.handleTestEvent = (event, state) => {
      listen?.(event, state);
      return theirs?.(event, state);
    };
    try {
      return await run(global, config, environment, runtime, file, ...rest);
    } finally {
      // Where files share their globals, jest keeps each file's handler for all later files.
      listen = undefined;
    }
  };
}

// Run a file's tests again on request. Each time, jest loads the project's modules afresh.
exports.serve = async (script, words) => {
  plugIn(tests.leader("jest"));
  const cli = resolve(script, "jest-cli");
  const { runCLI } = require(resolve(cli, "@jest/core"));
  // To find its own modules anew takes thousands of calls. Within a suite, jest keeps them too.
  require(resolve(cli, "@jest/core", "jest-resolve")).default.clearDefaultResolverCache = () => {};
  // It has moved between versions.
  const { buildArgv } = ["index.js", "run.js", "cli/index.js"]
    .map((name) => cli.replace(/[^/]*$/, name))
    .filter((path) => require("node:fs").existsSync(path))
    .map((path) => require(path))
    .find((exported) => exported.buildArgv);
  process.env.NODE_ENV ??= "test";
  const given = await buildArgv(words);
  const choosing = "testPathPattern testPathPatterns shard changedSince changedFilesWithAncestor";
  const others = "findRelatedTests lastCommit onlyChanged onlyFailures outputFile maxWorkers";
  for (const name of `${choosing} ${others}`.split(" ")) delete given[name];
  const run = (file) =>
    runCLI(
      {
        ...given,
        _: [file],
        runTestsByPath: true,
        runInBand: true,
        bail: 0,
        coverage: false,
        collectCoverage: false,
        watchman: false,
        reporters: ["default"],
        // The tests' temp directory is emptied after each run.
        cacheDirectory: `${tests.scratch}/jest`,
      },
      given.projects ?? [process.cwd()],
    );
  await tests.serve(run, { turns: true });
};

const isWorker = () =>
  /\/jest-worker\//.test(process.argv[1]) || !require("node:worker_threads").isMainThread;
if (tests.leadIf("jest", /\/jest(-cli)?\/bin\/jest\.js$/) || (tests.leader("jest") && isWorker())) {
  try {
    plugIn(tests.leader("jest"));
  } catch {
    // This jest has no jest-circus, so its whole process is run again.
  }
}
