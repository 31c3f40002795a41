// PageRank over the HTML pages, scaled so that the average page has 1. Reading a page's links is the cost, so a page
// passes on only the change in its rank, as soon as that is known, and is not read again while the change is small.
import { edgeKind, edgeTarget, isNofollowEdge } from "../../crawl/packed-links";
import { FLAG, has } from "./flags";
import type { PageEdges } from "./link-graph";
import { endOf } from "./redirects";
import type { Run, Stage } from "./run";

const DAMPING = 0.85;
/** Of a page's own rank. */
const SMALL_CHANGE = 0.002;
const MAX_ROUNDS = 30;

export async function openRanks({ columns, cursor }: Run) {
  const routes = { flags: await columns.read("flags"), forward: await columns.read("forward") };
  const { flags } = routes;
  /** Until the end, the rank that each page last passed on. */
  const passed = await columns.edit("rank");
  const received = await columns.edit("received");
  const isTaken = new Uint8Array(flags.length);

  const passesRank = (id: number) => has(flags, id, FLAG.html) && !has(flags, id, FLAG.nofollow);
  // What no link carries, from damping and from pages without links, is shared by all.
  const rankOf = (id: number) => 1 - cursor.rank.carried / cursor.htmlPages + (received[id] ?? 0);

  function targetsOf({ id, edges }: PageEdges): number[] {
    const targets: number[] = [];
    for (const edge of edges) {
      const kind = edgeKind(edge);
      if ((kind !== "anchor" && kind !== "refresh") || isNofollowEdge(edge)) continue;
      const target = endOf(routes, edgeTarget(edge));
      if (target === id || isTaken[target] || !has(flags, target, FLAG.html)) continue;
      isTaken[target] = 1;
      targets.push(target);
    }
    for (const target of targets) isTaken[target] = 0;
    return targets;
  }

  return {
    rankOf,

    hasChanged(id: number): boolean {
      const before = passed[id] ?? 0;
      return passesRank(id) && Math.abs(rankOf(id) - before) > SMALL_CHANGE * Math.abs(before);
    },

    pass(page: PageEdges, rank: number): void {
      if (!passesRank(page.id)) return;
      const change = DAMPING * (rank - (passed[page.id] ?? 0));
      passed[page.id] = rank;
      const targets = targetsOf(page);
      for (const target of targets) received[target] = (received[target] ?? 0) + change / targets.length;
      if (targets.length > 0) cursor.rank.carried += change;
    },

    close(): void {
      for (let id = 1; id < flags.length; id++) if (has(flags, id, FLAG.html)) passed[id] = rankOf(id);
    },
  };
}

/** The scan of the links has made the first round. The position is the last page of this one. */
export const rankPages: Stage = async (run, afterId) => {
  const { cursor } = run;
  if (cursor.htmlPages === 0) return null;
  const ranks = await openRanks(run);
  const pages = await run.graph.pagesAfter(afterId, ranks.hasChanged);
  for (const page of pages) ranks.pass(page, ranks.rankOf(page.id));
  const last = pages.at(-1);
  if (last) return last.id;

  run.store.spend(cursor.idCount);
  if (afterId > 0 && ++cursor.rank.rounds < MAX_ROUNDS) return 0;
  ranks.close();
  return null;
};
