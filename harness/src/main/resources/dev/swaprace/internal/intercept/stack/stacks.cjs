// Loaded into Node by NODE_OPTIONS. It announces the stack of each fs call by looking for a path
// that does not exist, which Swaprace intercepts. NodeStack.java is the other end.
"use strict";
const fs = require("node:fs");

const MARK = "/proc/self/swaprace-stack:";
const ONE_PATH =
  "access appendFile chmod chown exists glob lchmod lchown lstat lutimes mkdir mkdtemp mkdtempDisposable open opendir readdir readFile readlink realpath rm rmdir stat statfs truncate unlink utimes watch writeFile";
const TWO_PATHS = "copyFile cp link rename symlink";
const READS = /^(l?stat|exists|access|realpath|read(File|dir|link))(Sync)?$/;
const LOADERS = /\/node_modules\/(tsx|ts-node)\//;
const everywhere = __filename.endsWith("/all-swaprace-stacks.cjs");
const testing = "SWAPRACE_TEST" in process.env;
const serving = "SWAPRACE_TEST_SERVE" in process.env;
const { existsSync } = fs;
const { parse, stringify } = JSON;
// Stands for a test runner on a stack.
const RUNNER = {
  file: "swaprace-tests.cjs",
  function: "hook",
  line: 1,
  column: 1,
  awaits: false,
  start: "",
};

// Holds the user's frames while a callback is waited for, since its own stack has lost them.
let carried;
// For existing tests, finds the user's frames that put the running callback off.
let deferrer;
// The path of the latest announcement.
let said;

function pathOf(argument) {
  if (argument instanceof Uint8Array) return Buffer.from(argument).toString();
  if (argument?.protocol === "file:") return decodeURIComponent(argument.pathname);
  return typeof argument === "string" ? argument : "";
}

function matters(path) {
  const elsewhere = path.startsWith("/") && !path.startsWith(__dirname) && !path.includes("/fd/");
  return path !== "" && (everywhere || !elsewhere);
}

// A test runner looks at thousands of installed files, where no line is of interest. Tests may make
// directories of their own among them.
const madeAmongPackages = [];
const started = testing ? `${process.cwd()}/` : "";

function readsPackage(name, [path]) {
  const packages = testing ? path.indexOf("/node_modules/") : -1;
  if (packages < 0 || !started.startsWith(path.slice(0, packages + 1))) return false;
  if (name.startsWith("mkd")) madeAmongPackages.push(path);
  return (
    READS.test(name) &&
    !madeAmongPackages.some((made) => path.startsWith(made) || made.startsWith(path))
  );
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

function fileOf(name) {
  return name.startsWith("file:") ? pathOf(new URL(name)) : name.replace(/^\[(.*)\]$/, "<$1>");
}

function frameOf(site) {
  return {
    file: fileOf(site.getFileName() ?? "node:"),
    function: site.getFunctionName() ?? "<anonymous>",
    line: site.getLineNumber(),
    column: site.getColumnNumber(),
    awaits: testing && site.isAsync(),
    // One wrapper under several names is no recursion, and StrayCalls.java needs what lies between.
    start: [
      site.getEnclosingLineNumber?.(),
      site.getEnclosingColumnNumber?.(),
      testing && site.getFunctionName(),
    ].join(":"),
  };
}

// Maps the path of each script to the source map that it carries, or to that map's text until needed.
const transforms = new Map();
let session;

// A loader or a test runner may transform a script, which then differs from its file. Only V8's
// debugger knows them all. It answers at once, and also names the scripts that it already has.
function transformOf(file) {
  if (!session && !transforms.has(file)) {
    const opened = new (require("node:inspector").Session)();
    opened.connect();
    opened.on("Debugger.scriptParsed", ({ params: { url, sourceMapURL, startLine } }) => {
      if (sourceMapURL?.startsWith("data:"))
        transforms.set(fileOf(url), { sourceMapURL, startLine });
    });
    transforms.set(file, undefined);
    opened.post("Debugger.enable", { maxScriptsCacheSize: 0 });
    opened.post("Debugger.setSkipAllPauses", { skip: true });
    // A runner that serves loads the same scripts for each run, which the debugger slows down.
    if (serving) opened.disconnect();
    else session = opened;
  }
  return transforms.get(file);
}

function sourceOf({ file, line, column }) {
  const isOwn = file.startsWith("/") && isUsers({ file }) && !/\/swaprace-\w+\.cjs$/.test(file);
  // Outside a test runner, plain JavaScript is seldom worth the debugger's start.
  if (!isOwn || (!testing && /\.[cm]?js$/.test(file))) return [];
  try {
    const transform = transformOf(file);
    if (!transform) return [];
    const text = transform.sourceMapURL.slice(transform.sourceMapURL.indexOf(",") + 1);
    transform.map ??= new (require("node:module").SourceMap)(parse(Buffer.from(text, "base64")));
    const entry = transform.map.findEntry(line - 1 - transform.startLine, column - 1);
    const { dirname, resolve } = require("node:path");
    const source = fileOf(entry.originalSource);
    // A map may name its one source from the project's top, or by its bare name.
    const isItself = file.endsWith(`/${source}`);
    return [
      {
        file: isItself ? file : resolve(dirname(file), source),
        line: entry.originalLine + 1,
        column: entry.originalColumn + 1,
      },
    ];
  } catch {
    // This Node has no debugger, or the map has no such place.
    return [];
  }
}

// What a loader does to compile a module is no work of the line that imports it.
function isLoading(name, sites) {
  // A loader's asynchronous work shows only its own frames. So does its command line, which starts
  // the Node that runs the program.
  const files = sites.filter((site) => /^(file:|\/)/.test(site.getFileName()));
  const onlyLoader = files.length > 0 && files.every((site) => LOADERS.test(site.getFileName()));
  if (onlyLoader && name !== "spawn") return true;
  const loader = sites.findIndex((site) => /^node:internal\/modules\//.test(site.getFileName()));
  const runsModule = /^(.*\._compile|run|runSync|loadESMFromCJS|loadCJSModule.*)$/.test(
    sites[loader]?.getFunctionName(),
  );
  return loader >= 0 && !runsModule && !outsideNode(sites.slice(0, loader)).some(isUsers);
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

  const runsHook = (site) => !site.isAsync() && /^node:.*\/test_runner\//.test(site.getFileName());
  const origin = (sites) =>
    process._exiting || sites.some(runsHook) ? [RUNNER] : origins.get(executionAsyncResource());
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

function say(call, frames) {
  const places = frames.map((frame) => ({ ...frame, source: sourceOf(frame) }));
  said = `${MARK}${stringify(call)}\n${stringify(places)}`;
  existsSync(said);
}

// A copy goes on with a path after its filter has looked at it, so it is then announced again.
function resuming(options, announcement) {
  const again = (answer) => {
    existsSync(announcement);
    return answer;
  };
  const filter = (...paths) => {
    const answer = options.filter(...paths);
    return typeof answer?.then === "function" ? answer.then(again) : again(answer);
  };
  return { ...options, filter };
}

// Announce a call, and return the frames to carry into its callbacks.
function announce(name, sync, paths) {
  const sites = callSites();
  // One function of fs is calling another, and has been announced.
  if (/^node:(fs|internal\/fs\/(?!streams))/.test(sites[0]?.getFileName())) return undefined;
  if (testing && isLoading(name, sites)) {
    // What runs once the module is loaded is not the loader's, so no frame is carried.
    say({ name, sync, paths }, [{ ...RUNNER, file: "<loader>" }]);
    return undefined;
  }
  const own = outsideNode(sites);
  const users = own.filter(isUsers);
  // A lone frame is a callback's. Several show who asked for the work.
  let earlier = users.length > 1 ? undefined : carried?.getStore();
  if (users.length === 0) earlier ??= deferrer?.(sites);
  const frames = earlier ? own.concat(earlier) : own;
  // A stream opens its file later, by a call with no frame of its maker's.
  if (name.endsWith("Stream")) return frames;
  say({ name, sync, paths }, frames);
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
        said = undefined;
        if (count === 0 || (paths.some(matters) && !readsPackage(name, paths)))
          frames = announce(name, sync, paths.filter(Boolean));
        if (said && /^cp(Sync)?$/.test(name) && typeof args[2]?.filter === "function")
          args[2] = resuming(args[2], said);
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
  // A runner that goes on from inside a test's callback would carry its frames into the next tests.
  if (testing) process.on("swaprace:apart", () => carried?.enterWith(undefined));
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
