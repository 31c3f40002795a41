import { mkdtempSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

const endings = [];

/** Runs when the benchmark ends, however it does. The last to be added runs first. */
export const atEnd = (ending) => endings.unshift(ending);

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "andante-bench-"));
  atEnd(() => rm(folder, { recursive: true, force: true }));
  return folder;
}

export async function cleanUp() {
  for (const ending of endings.splice(0)) await ending();
}
