/** The bits of the `flags` column. A URL that is not settled has none of the first group. */
export const FLAG = {
  settled: 1 << 0,
  internal: 1 << 1,
  /** A 2xx that is no challenge. */
  ok: 1 << 2,
  /** An internal 200 HTML page. */
  html: 1 << 3,
  indexable: 1 << 4,
  noindex: 1 << 5,
  /** The page says nofollow for all its links. */
  nofollow: 1 << 6,
  canonicalised: 1 << 7,
  /** An HTTP redirect, not a meta refresh. */
  redirects: 1 << 8,
  blockedForGoogle: 1 << 9,
  start: 1 << 10,
  /** It may name alternates beside those that were taken. */
  partlyKnown: 1 << 11,

  redirectedTo: 1 << 12,
  /** Another page names it in any way. */
  named: 1 << 13,
  canonicalTarget: 1 << 14,
  image: 1 << 15,
  scriptOrStyle: 1 << 16,
  scriptOrStyleOfIndexable: 1 << 17,

  // Set on a link's target, and also where its redirects end.
  linked: 1 << 18,
  followed: 1 << 19,
  linkedFromIndexable: 1 << 20,
} as const;

export const has = (flags: Uint32Array, id: number, flag: number) => ((flags[id] ?? 0) & flag) !== 0;

export function raise(flags: Uint32Array, id: number, flag: number): void {
  flags[id] = (flags[id] ?? 0) | flag;
}
