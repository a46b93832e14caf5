// Says whether a process that has run a test can run it again. The runner loads the project's
// modules afresh, so this looks at what they share with the next run. What a library or a new global
// variable remembers shows in Swaprace's clean runs.
"use strict";
const fs = require("node:fs");
const { clearTimeout, setImmediate } = globalThis;
const now = process.hrtime.bigint;
const { readdirSync, readFileSync, readlinkSync } = fs;

// Old copies of the modules are not always collected.
const MOST_RUNS = 100;
const AT_WORK = /^(FS|Process|TCP|UDP|StatWatcher|GetAddr)/;
const MOST_TO_SETTLE_NANOS = 200_000_000n;
const NO_CALLER = /\bnode:|\(<anonymous>\)|swaprace-\w+\.cjs/;

function openFiles() {
  return readdirSync("/proc/self/fd").flatMap((descriptor) => {
    try {
      const target = readlinkSync(`/proc/self/fd/${descriptor}`);
      return /^(socket:|\/(?!proc\/|dev\/(?!shm\/)))/.test(target) ? [target] : [];
    } catch {
      return []; // It was the listing's own.
    }
  });
}

// A loader such as tsx keeps its compiler in a child process. Such a socket holds no port.
function isLocalSocket(file) {
  const [, inode] = /^socket:\[(\d+)/.exec(file) ?? [];
  return inode && new RegExp(` ${inode}\\b`).test(readFileSync("/proc/net/unix", "utf8"));
}

// Libraries such as graceful-fs replace close once and for all, and it takes no path.
const functionsOf = (holder) =>
  Object.entries(Object.getOwnPropertyDescriptors(holder))
    .filter(([name, { value }]) => typeof value === "function" && !name.startsWith("close"))
    .map(([name, { value }]) => [holder, name, value]);

const surroundings = () =>
  JSON.stringify([process.cwd(), process.umask(), Object.entries(process.env).sort()]);

// Wait for the file calls that nobody awaits, such as a clean-up, so that they are raced too.
exports.settled = async () => {
  const end = now() + MOST_TO_SETTLE_NANOS;
  const isBusy = () => process.getActiveResourcesInfo().some((kind) => /^(FS|CloseReq)/.test(kind));
  do await new Promise((later) => setImmediate(later));
  while (isBusy() && now() < end);
};

// Start watching, given what finds the runner's own code. The function that this gives ends a run,
// and says whether another may follow.
exports.watch = (runners) => {
  const timers = new Map();
  // A newer Node does not list all of these as active.
  const requests = new Set();
  require("node:async_hooks")
    .createHook({
      after: (id) => requests.delete(id),
      init(id, type, _trigger, timer) {
        if (type === "FSREQCALLBACK") requests.add(id);
        if (type !== "Timeout") return;
        const frames = String(new Error().stack).split("\n").slice(1);
        const caller = frames.find((frame) => !NO_CALLER.test(frame)) ?? "/node_modules/";
        if (!runners.test(caller)) timers.set(timer, caller);
      },
    })
    .enable();
  const functions = [globalThis, fs, fs.promises].flatMap(functionsOf);
  const before = surroundings();
  const open = new Set(openFiles());
  let runs = 0;
  return () => {
    if (require("./swaprace-tests.cjs").runsToExit) return false;
    const pending = [...timers].filter(([timer]) => !timer._destroyed);
    timers.clear();
    // The project's timers end with its modules, but a library would go on waiting for its own.
    for (const [timer] of pending) clearTimeout(timer);
    return (
      ++runs < MOST_RUNS &&
      requests.size === 0 &&
      !pending.some(([, caller]) => caller.includes("/node_modules/")) &&
      functions.every(([holder, name, value]) => holder[name] === value) &&
      surroundings() === before &&
      !process.getActiveResourcesInfo().some((kind) => AT_WORK.test(kind)) &&
      openFiles().every((file) => open.has(file) || isLocalSocket(file))
    );
  };
};
