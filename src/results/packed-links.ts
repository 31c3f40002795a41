import { LINK_KINDS, type LinkKind } from "../contract/links";
import type { PageLink } from "../parse/page/page-link";
import { isNofollowRel } from "../parse/page/page-link";
import { hasPrefix } from "../parse/text";
import { originOf } from "../parse/url/identity";
import { storedShape } from "../platform/stored";

// One real index page has 17,240 links, too many for a D1 row. Long URLs fill a row sooner.
const MAX_LINKS_PER_ROW = 2000;
const MAX_CHARS_PER_ROW = 100_000;

// An edge is one integer. From the lowest bit: three of its kind, two flags, 23 of the target's id, a third flag, and
// two more of its kind.
const LOW_KIND = 0b00111;
const NOFOLLOW = 0b01000;
const HAS_FRAGMENT = 0b10000;
const ID_SHIFT = 5;
const RENDERED_ONLY = 1 << 28;
const HIGH_KIND_SHIFT = 29;
/** The highest id that a URL can have. */
export const MAX_URL_ID = 2 ** 23 - 1;

/** The id of the URL that the edge leads to, or 0 if the crawl did not admit that URL. */
export const edgeTarget = (edge: number) => (edge >>> ID_SHIFT) & MAX_URL_ID;
export const edgeKind = (edge: number): LinkKind =>
  LINK_KINDS[((edge >>> HIGH_KIND_SHIFT) << 3) | (edge & LOW_KIND)] ?? "anchor";
/** `rel` holds nofollow, ugc or sponsored. */
export const isNofollowEdge = (edge: number) => (edge & NOFOLLOW) !== 0;
export const edgeHasFragment = (edge: number) => (edge & HAS_FRAGMENT) !== 0;
export const isRenderedOnlyEdge = (edge: number) => (edge & RENDERED_ONLY) !== 0;

// Format 2 only added to format 1: the high bits of an edge, and the code in a detail.
const packedShape = storedShape<{ edges: string }>("This page's list of links", [(packed: PackedLinks) => packed]);

/** One part of a page's links: two JSON arrays of the same length. */
export interface PackedLinks {
  format: number | null;
  edges: string;
  details: string;
}

// Stored by their places in these lists: add to the end only.
const POSITIONS = [undefined, "content", "navigation", "header", "footer", "aside", "head"] as const;
const LOADS = [undefined, "blocking", "lazy", "candidate"] as const;
const LOAD_SHIFT = 4;

/** A link in format 1 has no position. */
interface PackableLink extends Omit<PageLink, "position" | "load" | "isRenderedOnly"> {
  position?: (typeof POSITIONS)[number];
  load?: (typeof LOADS)[number];
  isRenderedOnly?: boolean;
}

export interface StoredLink extends PackableLink {
  targetId: number;
}

type Attributes = [rel?: string, fragment?: string];
/** The code stands for the position and the way of loading. */
type Detail = [url: string, text: string, code: number, ...Attributes] | [url: string, text: string, ...Attributes];

function toEdge({ kind, rel, fragment, isRenderedOnly }: PackableLink, targetId: number): number {
  const nofollow = rel && isNofollowRel(rel) ? NOFOLLOW : 0;
  const index = LINK_KINDS.indexOf(kind);
  const kindBits = ((index >>> 3) << HIGH_KIND_SHIFT) | (index & LOW_KIND);
  const flags = nofollow | (fragment ? HAS_FRAGMENT : 0) | (isRenderedOnly ? RENDERED_ONLY : 0);
  return (targetId << ID_SHIFT) | flags | kindBits;
}

export function packLinks(pageUrl: string, links: PackableLink[], idOf: (url: string) => number): PackedLinks[] {
  const root = `${originOf(pageUrl)}/`;
  const rows: { edges: number[]; details: Detail[]; chars: number }[] = [];
  for (const link of links) {
    let row = rows.at(-1);
    if (!row || row.edges.length >= MAX_LINKS_PER_ROW || row.chars >= MAX_CHARS_PER_ROW) {
      row = { edges: [], details: [], chars: 0 };
      rows.push(row);
    }
    const { text, rel, fragment } = link;
    const url = hasPrefix(link.url, root) ? link.url.slice(root.length - 1) : link.url;
    row.edges.push(toEdge(link, idOf(link.url)));
    const code = POSITIONS.indexOf(link.position) | (LOADS.indexOf(link.load) << LOAD_SHIFT);
    row.details.push(rel || fragment ? [url, text, code, rel, fragment] : [url, text, code]);
    row.chars += url.length + text.length + rel.length + fragment.length;
  }
  return rows.map(({ edges, details }) => ({
    format: packedShape.format,
    edges: JSON.stringify(edges),
    details: JSON.stringify(details),
  }));
}

export const unpackEdges = (part: Omit<PackedLinks, "details">): number[] =>
  JSON.parse(packedShape.upgrade(part, part.format).edges);

export function unpackLinks(pageUrl: string, row: PackedLinks): StoredLink[] {
  const origin = originOf(pageUrl);
  const edges = unpackEdges(row);
  const details: Detail[] = JSON.parse(row.details);
  return details.map(([url, text, ...rest], index) => {
    const edge = edges[index] ?? 0;
    const [code, rel = "", fragment = ""] = (typeof rest[0] === "number" ? rest : [0, ...rest]) as [
      number,
      ...Attributes,
    ];
    return {
      url: url.startsWith("/") ? origin + url : url,
      text,
      rel,
      fragment,
      kind: edgeKind(edge),
      position: POSITIONS[code % 2 ** LOAD_SHIFT],
      load: LOADS[code >> LOAD_SHIFT],
      isRenderedOnly: isRenderedOnlyEdge(edge),
      targetId: edgeTarget(edge),
    };
  });
}

/** The same as `edgeTarget`, in SQL. */
export const edgeTargetSql = (edge: string) => `((${edge} >> ${ID_SHIFT}) & ${MAX_URL_ID})`;

/**
 * A subquery with a row for each part of the links of the pages whose ids meet `condition`, such as `= ?2`. Its columns
 * are from_id, part, format, edges and details. The first part is in the page's own row, except in format 1.
 */
export const linkParts = (condition: string) => `(
  SELECT id AS from_id, 0 AS part, format, edges, details FROM urls
  WHERE crawl_id = ?1 AND id ${condition} AND edges IS NOT NULL
  UNION ALL
  SELECT from_id, part, format, edges, details FROM links WHERE crawl_id = ?1 AND from_id ${condition})`;
