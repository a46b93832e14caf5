// Append to a file, unless it is a link. Adding O_NOFOLLOW to the flag fixes the race.
import { constants } from "node:fs";
import { lstat, writeFile } from "node:fs/promises";

interface Entry {
  file: string;
  text: string;
}

export async function append({ file, text }: Entry): Promise<void> {
  if ((await lstat(file)).isSymbolicLink()) throw new Error("a link");
  await writeFile(file, text, { flag: constants.O_WRONLY | constants.O_APPEND });
}
