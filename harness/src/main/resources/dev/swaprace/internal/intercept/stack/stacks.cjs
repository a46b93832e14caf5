// Loaded into Node by NODE_OPTIONS. It announces the stack of each fs call by looking for a path
// that does not exist, which Swaprace intercepts. NodeStack.java is the other end.
"use strict";
const fs = require("node:fs");

const MARK = "/proc/self/swaprace-stack:";
const ONE_PATH =
  "access appendFile chmod chown exists glob lchmod lchown lstat lutimes mkdir mkdtemp mkdtempDisposable open opendir readdir readFile readlink realpath rm rmdir stat statfs truncate unlink utimes watch writeFile";
const TWO_PATHS = "copyFile cp link rename symlink";
const everywhere = __filename.endsWith("/all-swaprace-stacks.cjs");
const testing = "SWAPRACE_TEST" in process.env;
const { existsSync } = fs;
const { stringify } = JSON;

// Holds the user's frames while a callback is waited for, since its own stack has lost them.
let carried;
// For existing tests, finds the user's frames that put the running callback off.
let deferrer;

function pathOf(argument) {
  if (argument instanceof Uint8Array) return Buffer.from(argument).toString();
  if (argument?.protocol === "file:") return decodeURIComponent(argument.pathname);
  return typeof argument === "string" ? argument : "";
}

function matters(path) {
  const elsewhere = path.startsWith("/") && !path.startsWith(__dirname) && !path.includes("/fd/");
  return path !== "" && (everywhere || !elsewhere);
}

function callSites() {
  const saved = Object.getOwnPropertyDescriptor(Error, "prepareStackTrace");
  const limit = Error.stackTraceLimit;
  try {
    Object.defineProperty(Error, "prepareStackTrace", {
      value: (_, sites) => sites,
      configurable: true,
      writable: true,
    });
    Error.stackTraceLimit = 500;
    return new Error().stack.filter((site) => site.getFileName() !== __filename);
  } finally {
    Error.stackTraceLimit = limit;
    if (saved) Object.defineProperty(Error, "prepareStackTrace", saved);
    else delete Error.prepareStackTrace;
  }
}

function frameOf(site) {
  const file = site.getFileName() ?? "node:";
  return {
    file: file.startsWith("file:") ? pathOf(new URL(file)) : file.replace(/^\[(.*)\]$/, "<$1>"),
    function: site.getFunctionName() ?? "<anonymous>",
    line: site.getLineNumber(),
    // For an existing test, column 0 marks a frame that only awaits the call. See Frame.java.
    column: testing && site.isAsync() ? 0 : site.getColumnNumber(),
    // One wrapper under several names is no recursion, and StrayCalls.java needs what lies between.
    start: [
      site.getEnclosingLineNumber?.(),
      site.getEnclosingColumnNumber?.(),
      testing && site.getFunctionName(),
    ].join(":"),
  };
}

function outsideNode(sites) {
  return sites.map(frameOf).filter(({ file }) => !/^node:|\]-wrapper$/.test(file));
}

function isUsers({ file }) {
  return !file.includes("/node_modules/");
}

// Whose call it is decides whether it is attacked, so a library that starts its work later is followed.
function followDeferrals() {
  const { createHook, executionAsyncResource } = require("node:async_hooks");
  const origins = new WeakMap();
  const runner = { file: "swaprace-tests.cjs", function: "hook", line: 1, column: 1, start: "" };
  const runsHook = (site) => !site.isAsync() && /^node:.*\/test_runner\//.test(site.getFileName());
  const origin = (sites) =>
    process._exiting || sites.some(runsHook) ? [runner] : origins.get(executionAsyncResource());
  createHook({
    init(_id, type, _trigger, resource) {
      if (!/^(Immediate|Timeout|TickObject|Microtask)$/.test(type)) return;
      const sites = callSites();
      const users = outsideNode(sites).filter(isUsers);
      origins.set(resource, users.length > 0 ? users : origin(sites));
    },
  }).enable();
  return origin;
}

// Announce a call, and return the frames to carry into its callbacks.
function announce(name, sync, paths) {
  const sites = callSites();
  // One function of fs is calling another, and has been announced.
  if (/^node:(fs|internal\/fs\/(?!streams))/.test(sites[0]?.getFileName())) return undefined;
  const own = outsideNode(sites);
  const users = own.filter(isUsers);
  // A lone frame is a callback's. Several show who asked for the work.
  let earlier = users.length > 1 ? undefined : carried?.getStore();
  if (users.length === 0) earlier ??= deferrer?.(sites);
  const frames = earlier ? own.concat(earlier) : own;
  // A stream opens its file later, by a call with no frame of its maker's.
  if (name.endsWith("Stream")) return frames;
  existsSync(`${MARK}${stringify({ name, sync, paths })}\n${stringify(frames)}`);
  return earlier ?? (users.length > 0 ? users : undefined);
}

function wrap(holder, key, name, count) {
  if (typeof holder?.[key] !== "function") return;
  const sync = name.endsWith("Sync") || name === "watch" || name === "spawn";
  holder[key] = new Proxy(holder[key], {
    apply(original, self, args) {
      let frames;
      try {
        const paths = args.slice(0, count).map(pathOf);
        if (count === 0 || paths.some(matters))
          frames = announce(name, sync, paths.filter(Boolean));
      } catch {
        // The call gets no line, and goes on as it would have.
      }
      if (sync || !frames) return Reflect.apply(original, self, args);
      carried ??= new (require("node:async_hooks").AsyncLocalStorage)();
      return carried.run(frames, () => Reflect.apply(original, self, args));
    },
  });
}

try {
  if (testing) deferrer = followDeferrals();
  wrap(fs.realpath, "native", "realpath", 1);
  wrap(fs.realpathSync, "native", "realpathSync", 1);
  wrap(fs, "createReadStream", "createReadStream", 1);
  wrap(fs, "createWriteStream", "createWriteStream", 1);
  for (const [names, count] of [
    [ONE_PATH, 1],
    [TWO_PATHS, 2],
  ]) {
    for (const name of names.split(" ")) {
      wrap(fs, name, name, count);
      wrap(fs, name.concat("Sync"), name.concat("Sync"), count);
      wrap(fs.promises, name, name, count);
    }
  }
  // Loading child_process to wrap it would slow every run down.
  const { noDeprecation } = process;
  if (!noDeprecation) process.noDeprecation = true;
  const spawners = [
    process.binding("spawn_sync"),
    process.binding("process_wrap").Process.prototype,
  ];
  if (!noDeprecation) process.noDeprecation = noDeprecation;
  for (const spawner of spawners) wrap(spawner, "spawn", "spawn", 0);
} catch {
  // Something has frozen the module, so calls get no line.
}
