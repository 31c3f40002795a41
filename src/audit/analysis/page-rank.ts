import { edgeKind, edgeTarget, isNofollowEdge } from "../../crawl/packed-links";
import { FLAG, has } from "./flags";
import { endOf } from "./redirects";
import type { Stage } from "./run";

const DAMPING = 0.85;
/** Rounds end when less than this share of all rank has moved. */
const TOLERANCE = 0.001;
// The slowest graph, a star, is then within 1% of its limit. Real sites settle much sooner.
const MAX_ROUNDS = 30;

/** Turns what the pages have passed on into their new ranks. Returns the share of all rank that moved. */
function closeRound(flags: Uint32Array, rank: Float32Array, passed: Float32Array, pageCount: number): number {
  // What no link carried, from damping and from pages without links, is shared by all.
  const base = 1 - passed.reduce((sum, share) => sum + share, 0) / pageCount;
  let moved = 0;
  for (let id = 1; id < flags.length; id++) {
    if (!has(flags, id, FLAG.html)) continue;
    const next = base + (passed[id] ?? 0);
    moved += Math.abs(next - (rank[id] ?? 0));
    rank[id] = next;
  }
  passed.fill(0);
  return moved / pageCount;
}

/** PageRank over the HTML pages, scaled so that the average page has 1. The position is the last page of this round. */
export const rankPages: Stage = async ({ columns, graph, cursor, store }, afterId) => {
  if (cursor.htmlPages === 0) return null;
  const routes = { flags: await columns.read("flags"), forward: await columns.read("forward") };
  const { flags } = routes;
  const rank = await columns.edit("rank");
  const passed = await columns.edit("nextRank");
  if (afterId === 0 && cursor.rankRounds === 0) closeRound(flags, rank, passed, cursor.htmlPages);

  const pages = await graph.pagesAfter(afterId);
  const isTaken = new Uint8Array(flags.length);
  for (const { id, edges } of pages) {
    if (has(flags, id, FLAG.nofollow)) continue;
    const targets: number[] = [];
    for (const edge of edges) {
      const kind = edgeKind(edge);
      if ((kind !== "anchor" && kind !== "refresh") || isNofollowEdge(edge)) continue;
      const target = endOf(routes, edgeTarget(edge));
      if (target === id || isTaken[target] || !has(flags, target, FLAG.html)) continue;
      isTaken[target] = 1;
      targets.push(target);
    }
    const share = (DAMPING * (rank[id] ?? 0)) / targets.length;
    for (const target of targets) {
      passed[target] = (passed[target] ?? 0) + share;
      isTaken[target] = 0;
    }
  }
  const last = pages.at(-1);
  if (last) return last.id;

  store.spend(flags.length);
  const moved = closeRound(flags, rank, passed, cursor.htmlPages);
  return moved < TOLERANCE || ++cursor.rankRounds >= MAX_ROUNDS ? null : 0;
};
