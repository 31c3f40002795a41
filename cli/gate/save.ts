import { mkdir, rename, rm, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { messageOf } from "../../src/platform/problem";
import { paint, stderr } from "../show/terminal";

/** A download that breaks off leaves no half file, and does not replace an older whole one. */
export async function saveFile(path: string, content: string | AsyncIterable<Uint8Array>): Promise<void> {
  const draft = `${path}.${process.pid}.part`;
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(draft, content);
    await rename(draft, path);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => {});
    throw new Error(
      `Could not write ${path}: ${messageOf(error)}. \`andante report\` writes it from the stored crawl.`,
    );
  }
  stderr.line(paint("dim", `Wrote ${path}`));
}
