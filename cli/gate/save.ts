import { mkdir, rename, rm, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { BREAK_NOTICE } from "../../src/platform/download";
import { messageOf } from "../../src/platform/problem";
import { paint, stderr } from "../show/terminal";

const TAIL_BYTES = 1000;
// The notice follows a little of the file's own syntax. Crawled text never stands this near the start of a line.
const NOTICE_MARGIN = 20;

/** Throws at the end of an export that says it broke off: a proxy may pass a broken transfer on as a short one. */
export async function* wholeExport(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  let tail = Buffer.alloc(0);
  for await (const chunk of chunks) {
    tail = Buffer.concat([tail, chunk.subarray(-TAIL_BYTES)]).subarray(-TAIL_BYTES);
    yield chunk;
  }
  const lastLine = tail.toString().trimEnd().split("\n").at(-1) ?? "";
  if (lastLine.slice(0, NOTICE_MARGIN + BREAK_NOTICE.length).includes(BREAK_NOTICE))
    throw new Error("the export broke off");
}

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
