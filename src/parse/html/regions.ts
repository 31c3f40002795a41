// Where in a page something stands, as bits that an element hands down to all that it holds.
import type { Attributes } from "./walk";

/** Its text is not shown as part of the page. */
export const UNSHOWN = 1;
export const TEMPLATE = 2;
/** Its links are followed, but its text is no part of the content. */
export const NOSCRIPT = 4;
export const SVG = 8;
export const HEAD = 16;
export const MAIN = 32;
/** Navigation and the like, which is left out of the main text of a page that has no `<main>`. */
export const SURROUND = 64;

const BY_NAME = new Map([
  ...["script", "style", "title", "iframe", "noembed", "noframes"].map((name) => [name, UNSHOWN] as const),
  ...["nav", "header", "footer", "aside"].map((name) => [name, SURROUND] as const),
  ["template", TEMPLATE | UNSHOWN],
  ["noscript", NOSCRIPT],
  ["svg", SVG],
  ["head", HEAD],
  ["main", MAIN],
]);

const BY_ROLE = new Map([
  ...["navigation", "banner", "contentinfo", "complementary"].map((role) => [role, SURROUND] as const),
  ["main", MAIN],
]);

export const regionOf = (name: string, { role }: Attributes) =>
  (BY_NAME.get(name) ?? 0) | (role === undefined ? 0 : (BY_ROLE.get(role.toLowerCase()) ?? 0));

/** Elements that can stand inside a word. Any other ends one. */
export const INLINE = new Set(
  "a abbr b bdi bdo cite code data del dfn em font i ins kbd mark q s samp small span strong sub sup time tt u var wbr".split(
    " ",
  ),
);
