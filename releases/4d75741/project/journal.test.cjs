// Its own set-up and clean-up are racy too, which is no finding.
"use strict";
const assert = require("node:assert");
const fs = require("node:fs");
const { tmpdir } = require("node:os");
const { join } = require("node:path");
const { afterEach, beforeEach, describe, it } = require("node:test");
const { append } = require("./journal.cjs");

describe("the journal", () => {
  let directory;

  beforeEach(() => {
    directory = fs.mkdtempSync(join(tmpdir(), "journal-"));
    if (!fs.existsSync(join(directory, "log"))) fs.writeFileSync(join(directory, "log"), "a");
  });

  afterEach(() => fs.promises.rm(directory, { recursive: true }));

  it("appends", async () => {
    await append(join(directory, "log"), "b");
    assert.equal(fs.readFileSync(join(directory, "log"), "utf8"), "ab");
  });
});
