// Started in the place of a test runner, with that runner's name, script and arguments. The
// runner's plug-in then runs tests on request.
"use strict";
const [runner, script, ...words] = process.argv.slice(2);
process.argv = [process.argv[0], script, ...words];
require("./swaprace-tests.cjs").lead(runner, script);
require(`./swaprace-${runner}.cjs`).serve(script, words);
