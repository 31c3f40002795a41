const MAX_QUOTE_CHARS = 200;
const NEEDS_COLLAPSING = /[^!-~ ]| {2}/;
const BLANKS = /[\s\p{Cc}]+/gu;
const LONE_SURROGATE = /\p{Cs}/gu;

/** Collapses white space, and cuts to `maxChars` with an ellipsis. The result is well-formed Unicode. */
export function tidy(text: string, maxChars: number): string {
  const isPlain = !NEEDS_COLLAPSING.test(text);
  const collapsed = (isPlain ? text : text.replace(BLANKS, " ")).trim();
  const cut = collapsed.length > maxChars ? `${collapsed.slice(0, maxChars - 1)}…` : collapsed;
  return isPlain ? cut : cut.replace(LONE_SURROGATE, "");
}

/** A value from the page, short enough to show in a finding. */
export const quote = (text: string) => tidy(text, MAX_QUOTE_CHARS);

/** The same as `text.startsWith(prefix)`, which V8 does a character at a time. */
export const hasPrefix = (text: string, prefix: string) => text.slice(0, prefix.length) === prefix;

/** East Asian wide and full-width characters. */
export const isWide = (code: number) =>
  (code >= 0x1100 && code <= 0x115f) ||
  (code >= 0x2e80 && code <= 0xa4cf) ||
  (code >= 0xac00 && code <= 0xd7a3) ||
  (code >= 0xf900 && code <= 0xfaff) ||
  (code >= 0xfe30 && code <= 0xfe6f) ||
  (code >= 0xff01 && code <= 0xff60) ||
  (code >= 0xffe0 && code <= 0xffe6) ||
  (code >= 0x20000 && code <= 0x3fffd);

/** The room that text takes, in characters. A wide one counts twice, and a mark that sits on another not at all. */
export function displayLength(text: string): number {
  const characters = [...text.normalize().replace(/[\p{Mn}\p{Cf}]/gu, "")];
  return characters.reduce((length, each) => length + (isWide(each.codePointAt(0) ?? 0) ? 2 : 1), 0);
}
