// Loads a project's modules afresh in a process that has run them before. Libraries stay loaded.
"use strict";
const Module = require("node:module");
const { extname } = require("node:path");
const { pathToFileURL } = require("node:url");
const { isModuleNamespaceObject } = require("node:util").types;

// Node cannot forget an ES module, but takes another URL for another module. So each run has a
// query of its own, and whatever a module imports from the project inherits that.
function inherit(resolved, { parentURL, conditions }) {
  const [, run] = /[?&](swaprace-run=\d+)/.exec(parentURL) ?? [];
  const isOwn = /^file:(?!.*(\/node_modules\/|swaprace-run=))/.test(resolved.url);
  if (!run || !isOwn || ![...conditions].includes("import")) return resolved;
  const url = new URL(resolved.url);
  url.search += url.search ? `&${run}` : run;
  return { ...resolved, url: url.href };
}

function passQueriesOn() {
  if (Module.registerHooks) {
    Module.registerHooks({
      resolve: (name, context, next) => inherit(next(name, context), context),
    });
    return;
  }
  // Before Node 22.15, hooks must be a module of their own, and run on another thread.
  const hooks = `export const resolve = async (name, context, next) =>
    (${inherit})(await next(name, context), context);`;
  Module.register(`data:text/javascript,${encodeURIComponent(hooks)}`);
}

// Call this before the project's modules are first loaded.
exports.reloader = () => {
  const kept = new Set(Object.keys(require.cache));
  const common = new Set();
  let run = 0;
  let hooked = false;
  return {
    // End a run.
    forget() {
      run++;
      for (const [file, { exports }] of Object.entries(require.cache)) {
        if (kept.has(file) || /\/node_modules\/|\.node$/.test(file)) continue;
        if (!isModuleNamespaceObject(exports)) common.add(file);
        delete require.cache[file];
      }
    },
    // Load a file as an earlier run has loaded it, or others of a kind that import may not know.
    async load(file) {
      const path = require.resolve(file);
      const isLike = (other) => extname(other) === extname(path) && !/\.[cm]?js$/.test(path);
      if (common.has(path) || [...common].some(isLike)) return require(file);
      if (!hooked) passQueriesOn();
      hooked = true;
      return import(`${pathToFileURL(file)}?swaprace-run=${run}`);
    },
  };
};
