import { tidy } from "../text";

// Far more than is ever kept, since most of it may be indentation.
const MAX_RAW_CHARS = 8000;

/** Gathers the text of one element: a title, a heading or a link. */
export class Caption {
  private raw = "";

  /** `depth` is the element's, so that its end can be told from that of one inside it. */
  constructor(readonly depth: number) {}

  add(text: string): void {
    if (this.raw.length < MAX_RAW_CHARS) this.raw += (this.raw ? text : text.trimStart()).slice(0, MAX_RAW_CHARS);
  }

  read(maxChars: number): string {
    return tidy(this.raw, maxChars);
  }
}
