"use strict";
const assert = require("node:assert");
const fs = require("node:fs");
const { tmpdir } = require("node:os");
const { join } = require("node:path");
const { append } = require("./journal.cjs");

describe("the journal", () => {
  let log;

  beforeEach(() => {
    log = join(fs.mkdtempSync(join(tmpdir(), "journal-")), "log");
    fs.writeFileSync(log, "a");
  });

  afterEach(() => fs.rmSync(join(log, ".."), { recursive: true }));

  it("starts with its text", () => assert.equal(fs.readFileSync(log, "utf8"), "a"));

  it("appends", async () => {
    await append(log, "b");
    assert.equal(fs.readFileSync(log, "utf8"), "ab");
  });
});
