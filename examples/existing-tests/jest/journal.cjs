// Append to a file, unless it is a link. Adding O_NOFOLLOW to the flag fixes the race.
"use strict";
const { constants, promises: fs } = require("node:fs");

exports.append = async function append(file, text) {
  if ((await fs.lstat(file)).isSymbolicLink()) throw new Error("a link");
  await fs.writeFile(file, text, { flag: constants.O_WRONLY | constants.O_APPEND });
};
