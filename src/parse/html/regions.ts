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

/**
 * React streams a slow part of a page last, in a hidden element `S:1`, which a script then moves to where the template
 * `B:1` or `P:1` stands. Such a part is read as if it stood there.
 */
export class StreamedParts {
  private readonly regions = new Map<string, number>();

  /** The region that an element inside `outer` is bound for, or 0. */
  regionOf(name: string, { id }: Attributes, outer: number): number {
    if (id?.[1] !== ":") return 0;
    if (name === "template") this.regions.set(id.slice(2), outer & (MAIN | SURROUND));
    return (id[0] === "S" && this.regions.get(id.slice(2))) || 0;
  }
}

/** Elements that can stand inside a word. Any other ends one. */
export const INLINE = new Set(
  "a abbr b bdi bdo cite code data del dfn em font i ins kbd mark q s samp small span strong sub sup time tt u var wbr".split(
    " ",
  ),
);
