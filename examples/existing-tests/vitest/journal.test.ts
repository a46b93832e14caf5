import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterEach, beforeEach, describe, expect, it } from "vitest";
import { append } from "./journal";

describe("the journal", () => {
  let file: string;

  beforeEach(() => {
    file = join(mkdtempSync(join(tmpdir(), "journal-")), "log");
    writeFileSync(file, "a");
  });

  afterEach(() => rmSync(dirname(file), { recursive: true }));

  it("starts with its text", () => expect(readFileSync(file, "utf8")).toBe("a"));

  it("appends", async () => {
    await append({ file, text: "b" });
    expect(readFileSync(file, "utf8")).toBe("ab");
  });
});
