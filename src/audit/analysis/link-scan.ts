import { edgeKind, edgeTarget, isNofollowEdge } from "../../crawl/packed-links";
import { MAX_SOURCES } from "../link-sources";
import { noteAlternates } from "./alternates";
import { FLAG, has, raise } from "./flags";
import { spoolFragments } from "./fragments";
import type { PageEdges } from "./link-graph";
import { addNote } from "./notes";
import { openRanks } from "./page-rank";
import { endOf } from "./redirects";
import type { Run, Stage } from "./run";
import { bucketOf } from "./spools";

// How one page uses one target. A page counts once for each, however many such links it holds.
const LINKS = 1;
const NOFOLLOWS = 2;
const EMBEDS = 4;

const openColumns = async ({ columns }: Run) => ({
  flags: await columns.edit("flags"),
  forward: await columns.edit("forward"),
  inlinks: await columns.edit("inlinks"),
  nofollows: await columns.edit("nofollows"),
  embeds: await columns.edit("embeds"),
  sourcesKept: await columns.edit("sourcesKept"),
});

type Tables = Awaited<ReturnType<typeof openColumns>>;

/** Raises the flags that one edge gives its target, and returns how it uses it. */
function markTarget(tables: Tables, id: number, edge: number): number {
  const { flags } = tables;
  const target = edgeTarget(edge);
  const kind = edgeKind(edge);
  const isIndexable = has(flags, id, FLAG.indexable);
  raise(flags, target, FLAG.named);

  if (kind === "image") {
    raise(flags, target, FLAG.image);
    return EMBEDS;
  }
  if (kind === "script" || kind === "style") {
    raise(flags, target, FLAG.scriptOrStyle | (isIndexable ? FLAG.scriptOrStyleOfIndexable : 0));
    return EMBEDS;
  }
  if (kind === "canonical" || kind === "hreflang") return 0;

  const isRefresh = kind === "refresh";
  if (isRefresh) tables.forward[id] = target;
  const isFollowed = isRefresh || !(isNofollowEdge(edge) || has(flags, id, FLAG.nofollow));
  const reach =
    FLAG.linked | (isFollowed ? FLAG.followed : 0) | (isIndexable || isRefresh ? FLAG.linkedFromIndexable : 0);
  const end = endOf(tables, target);
  raise(flags, target, reach);
  if (end !== id) raise(flags, end, reach);
  return LINKS | (isIndexable && isNofollowEdge(edge) ? NOFOLLOWS : 0);
}

/** Adds one, and says whether it was the first. */
function countFirst(column: Uint32Array, id: number): boolean {
  column[id] = (column[id] ?? 0) + 1;
  return column[id] === 1;
}

function scanPage(run: Run, tables: Tables, { id, edges }: PageEdges): void {
  const { spools } = run;
  const { flags, sourcesKept } = tables;
  const uses = new Map<number, { how: number; edge: number }>();
  for (const edge of edges) {
    const target = edgeTarget(edge);
    if (target === id || !has(flags, target, FLAG.settled)) continue;
    const how = markTarget(tables, id, edge);
    const use = uses.get(target);
    if (!use) uses.set(target, { how, edge });
    else {
      // As the source of a link, an anchor says more than any other element.
      if (edgeKind(edge) === "anchor" && edgeKind(use.edge) !== "anchor") use.edge = edge;
      use.how |= how;
    }
  }

  for (const [target, { how, edge }] of uses) {
    const mayBeFaulty = !has(flags, target, FLAG.ok) || has(flags, target, FLAG.blockedForGoogle);
    if (how & LINKS && countFirst(tables.inlinks, target) && mayBeFaulty) addNote(spools, target, "linkedFrom", id);
    if (how & EMBEDS && countFirst(tables.embeds, target) && mayBeFaulty) addNote(spools, target, "embeddedIn", id);
    if (how & NOFOLLOWS && countFirst(tables.nofollows, target)) addNote(spools, target, "nofollowFrom", id);
    const kept = sourcesKept[target] ?? 0;
    if (kept === MAX_SOURCES) continue;
    sourcesKept[target] = kept + 1;
    spools.add("sources", bucketOf(target), [edge, id]);
  }

  const canonical = edgeTarget(edges.find((edge) => edgeKind(edge) === "canonical") ?? 0);
  if (has(flags, id, FLAG.canonicalised) && has(flags, canonical, FLAG.settled)) {
    raise(flags, canonical, FLAG.canonicalTarget);
    addNote(spools, id, "canonical", canonical);
  }
  noteAlternates(run, flags, id, edges.filter((edge) => edgeKind(edge) === "hreflang").map(edgeTarget));
}

/** Turns the links around: from what each page points to, to what points to each URL. The position is a page's id. */
export const scanLinks: Stage = async (run, afterId) => {
  const pages = await run.graph.pagesAfter(afterId);
  if (pages.length === 0) return null;
  const tables = await openColumns(run);
  const scanned = await spoolFragments(run, tables, pages);
  const ranks = await openRanks(run);
  for (const page of scanned) {
    scanPage(run, tables, page);
    ranks.pass(page, 1);
  }
  return scanned.at(-1)?.id ?? null;
};
