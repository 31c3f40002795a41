import { createReadStream } from "node:fs";
import { messageOf } from "../../src/platform/problem";

// What the API takes in one request.
const MAX_UPLOAD_BYTES = 10 * 1024 * 1024;

/** A file that the user named. `-` is standard input. */
export async function readInput(path: string, maxBytes = MAX_UPLOAD_BYTES): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of path === "-" ? process.stdin : createReadStream(path)) {
      size += chunk.length;
      if (size > maxBytes) throw new Error(`it is over the limit of ${maxBytes / 1024 / 1024} MB`);
      chunks.push(chunk);
    }
  } catch (error) {
    throw new Error(`Cannot read ${path}: ${messageOf(error)}`);
  }
  return Buffer.concat(chunks);
}

export async function readText(path: string, maxBytes?: number): Promise<string> {
  const { decodeBuffer } = await import("encoding-sniffer");
  // With nothing to search for a <meta charset>, only a byte order mark overrides UTF-8.
  return decodeBuffer(await readInput(path, maxBytes), { defaultEncoding: "utf-8", maxBytes: 3 });
}

export const listTypeOf = (path: string) => (/\.[ct]sv$/i.test(path) ? "text/csv" : "text/plain");
