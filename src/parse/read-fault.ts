/** Why a reader cannot say that it read the site's own content to its end. */
export type ReadFaultKind =
  | "bot_challenge"
  /** The page is empty until a script fills it. */
  | "needs_javascript"
  /** It only sets a cookie and reloads itself. */
  | "cookie_needed"
  /** It ends before its end: inside an element, a line or a gzip stream. */
  | "broken_off"
  /** It passes a limit of size, nesting or links. What came before the limit was read. */
  | "over_limit"
  /** Its `Content-Encoding` is one that the runtime does not undo. */
  | "not_unpacked"
  /** An HTML page where a robots.txt or a sitemap should be. */
  | "html_instead"
  /** The browser failed; the site refused a script or its data; the page stayed busy, passed a limit, or stayed empty. */
  | `render_${"failed" | "refused" | "timeout" | "limit" | "empty"}`
  /** Anything else that is not the expected format. */
  | "unparsable";

export interface ReadFault {
  kind: ReadFaultKind;
  /** A clause for the user: "it is an HTML page". */
  detail: string;
}

/** Ends the reading of a stream. */
export class ReadError extends Error {
  constructor(
    readonly kind: ReadFaultKind,
    detail: string,
  ) {
    super(detail);
  }
}

// Compressed data has such bytes from its start, and text has none (WHATWG MIME Sniffing, "binary data byte").
const isBinaryByte = (byte: number) => byte < 0x20 && ![0x09, 0x0a, 0x0c, 0x0d, 0x1b].includes(byte);
const UTF8 = new TextDecoder();
const SNIFFED_BYTES = 1445;
const STARTS_AS_MARKUP = /^\s*<[!?a-z]/i;
// workerd undoes a coding only if it is spelled exactly so.
const UNPACKED_CODINGS = new Set(["", "identity", "gzip", "br"]);

/**
 * The fault of a body that should be text and is not. The header alone proves nothing: browsers ignore a coding that
 * they do not know, and some servers put a character set there.
 */
export function findBinaryFault(headers: Headers, body: Uint8Array): ReadFault | undefined {
  const start = body.subarray(0, SNIFFED_BYTES);
  const [first, second] = start;
  const isUtf16 = (first === 0xff && second === 0xfe) || (first === 0xfe && second === 0xff);
  if (isUtf16 || /utf-16/i.test(headers.get("content-type") ?? "")) return undefined;
  const text = UTF8.decode(start);
  if (STARTS_AS_MARKUP.test(text)) return undefined;
  const coding = headers.get("content-encoding") ?? "";
  const isBinary = start.some(isBinaryByte);
  if (!UNPACKED_CODINGS.has(coding) && (isBinary || text.includes("\ufffd"))) {
    return {
      kind: "not_unpacked",
      detail: `it came with Content-Encoding: ${coding.slice(0, 50)}, which was not asked for`,
    };
  }
  if (first === 0x1f && second === 0x8b)
    return { kind: "not_unpacked", detail: "it has a layer of gzip that no header names" };
  return isBinary && text.includes("\ufffd")
    ? { kind: "unparsable", detail: "it is binary data, not text" }
    : undefined;
}
