// Where in a page something stands, as bits that an element hands down to all that it holds.
import type { LinkPosition } from "../../contract/links";
import type { Attributes } from "./attributes";

/** Its text is not shown as part of the page. */
export const UNSHOWN = 1 << 0;
export const TEMPLATE = 1 << 1;
/** Its links are followed, but its text is no part of the content. */
export const NOSCRIPT = 1 << 2;
export const SVG = 1 << 3;
export const HEAD = 1 << 4;
export const MAIN = 1 << 5;
/** Navigation and the like, which is left out of the main text of a page that has no `<main>`. */
const SURROUND = 1 << 6;
/** Hidden from the eye or from a screen reader. Its text is still content, as it is to a search engine. */
export const HIDDEN = 1 << 7;
export const LINK = 1 << 8;
export const HEADING = 1 << 9;
export const LABEL = 1 << 10;
/** Code and quotations, which may show any fault on purpose. */
export const QUOTED = 1 << 11;
export const OWN_LANGUAGE = 1 << 12;
export const NO_SNIPPET = 1 << 13;
export const SHADOW = 1 << 14;
const ARTICLE = 1 << 15;
const NAVIGATION = 1 << 16;
const HEADER = 1 << 17;
const FOOTER = 1 << 18;
const ASIDE = 1 << 19;
/** A dialog or a consent banner, which lies over the page. */
export const DIALOG = 1 << 20;

const each = (names: string, region: number) => names.split(" ").map((name) => [name, region] as const);

const BY_NAME = new Map([
  ...each("script style title iframe noembed noframes", UNSHOWN),
  ...each("h1 h2 h3 h4 h5 h6", HEADING),
  ...each("code pre kbd samp textarea blockquote", QUOTED),
  ["nav", SURROUND | NAVIGATION],
  ["header", SURROUND | HEADER],
  ["footer", SURROUND | FOOTER],
  ["aside", SURROUND | ASIDE],
  ["template", TEMPLATE | UNSHOWN],
  ["noscript", NOSCRIPT],
  ["svg", SVG],
  ["head", HEAD],
  ["main", MAIN],
  ["article", ARTICLE],
  ["a", LINK],
  ["label", LABEL],
  ["dialog", DIALOG],
]);

const BY_ROLE = new Map([
  ["navigation", SURROUND | NAVIGATION],
  ["banner", SURROUND | HEADER],
  ["contentinfo", SURROUND | FOOTER],
  ["complementary", SURROUND | ASIDE],
  ["main", MAIN],
  ...each("dialog alertdialog", DIALOG),
]);

// How pages without landmarks name their parts. These give a link its position, and leave the main text as it is.
const BY_ID_OR_CLASS = new Map([
  ...each("nav navbar navigation menu", NAVIGATION),
  ...each("header site-header masthead", HEADER),
  ...each("footer site-footer", FOOTER),
  ["sidebar", ASIDE],
]);

const CONSENT_BANNER =
  /^(cookies?|consent|gdpr)[-_]?(banner|bar|notice|modal|popup|dialog|consent)|^(onetrust|didomi|usercentrics|CybotCookiebot)/i;
const NOT_DISPLAYED = /display\s*:\s*none|visibility\s*:\s*hidden/i;

const TELLING_LABEL = new RegExp(`^(${[...BY_ID_OR_CLASS.keys()].join("|")})$|${CONSENT_BANNER.source}`, "i");

export const regionByName = (name: string) => BY_NAME.get(name) ?? 0;

/** `label` is the element's id, or else its class. */
export function regionByLabel(name: string, label: string | undefined): number {
  // Nearly no label tells anything, and a search finds that out sooner than a lookup.
  if (name !== "div" || !label || !TELLING_LABEL.test(label)) return 0;
  return BY_ID_OR_CLASS.get(label) ?? (CONSENT_BANNER.test(label) ? DIALOG : 0);
}

export function regionOf(name: string, attributes: Attributes): number {
  const { role, style } = attributes;
  // A declarative shadow root is part of the page, unlike any other template.
  if (name === "template" && /^(open|closed)$/i.test(attributes.shadowrootmode ?? "")) return SHADOW;
  let region = regionByName(name) | regionByLabel(name, attributes.id ?? attributes.class);
  if (role !== undefined) region |= BY_ROLE.get(role.toLowerCase()) ?? 0;
  if (attributes.hidden !== undefined || attributes["aria-hidden"]?.toLowerCase() === "true") region |= HIDDEN;
  if (style !== undefined && NOT_DISPLAYED.test(style)) region |= HIDDEN;
  if (attributes.lang && name !== "html") region |= OWN_LANGUAGE;
  if (attributes["data-nosnippet"] !== undefined && /^(span|div|section)$/.test(name)) region |= NO_SNIPPET;
  return region;
}

/** Whether this is main text, on a page that so far `hasMain` or has not. */
export const isMainText = (region: number, hasMain: boolean) =>
  hasMain ? (region & MAIN) !== 0 : !(region & SURROUND);

/** For a link in the body. An article's own header and footer are content. */
export function positionOf(region: number): LinkPosition {
  if (region & NAVIGATION) return "navigation";
  if (region & ASIDE) return "aside";
  if (region & (MAIN | ARTICLE)) return "content";
  return region & HEADER ? "header" : region & FOOTER ? "footer" : "content";
}

/**
 * React streams a slow part of a page last, in a hidden element `S:1`, which a script then moves to where the template
 * `B:1` or `P:1` stands. Such a part is read as if it stood there.
 */
export class StreamedParts {
  private readonly regions = new Map<string, number>();

  /** The region that an element inside `outer` is bound for. Undefined if it stays where it is. */
  regionOf(name: string, { id }: Attributes, outer: number): number | undefined {
    if (id?.[1] !== ":") return undefined;
    if (name === "template") this.regions.set(id.slice(2), outer & ~(TEMPLATE | UNSHOWN | NOSCRIPT));
    return id[0] === "S" ? this.regions.get(id.slice(2)) : undefined;
  }
}
