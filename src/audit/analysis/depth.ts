import { edgeKind, edgeTarget } from "../../crawl/packed-links";
import { FLAG, has } from "./flags";
import type { Stage } from "./run";

/** Breadth-first from the URLs that the user gave. The position is the head of the queue. */
export const measureDepth: Stage = async ({ columns, graph, cursor }, head) => {
  const flags = await columns.read("flags");
  const forward = await columns.read("forward");
  const edgeChars = await columns.read("edgeChars");
  const level = await columns.edit("level");
  const queue = await columns.edit("queue");

  // A redirect costs no click, so all that a URL forwards to is reached with it.
  function reach(id: number, newLevel: number): void {
    for (let at = id; at !== 0 && level[at] === 0; at = forward[at] ?? 0) {
      level[at] = newLevel;
      if (edgeChars[at]) queue[cursor.queueLength++] = at;
    }
  }

  if (head === 0) {
    for (let id = 1; id < flags.length; id++) if (has(flags, id, FLAG.start)) reach(id, 1);
  }
  const pages = await graph.edgesOf(queue.subarray(head, cursor.queueLength));
  for (const { id, edges } of pages) {
    for (const edge of edges) {
      const kind = edgeKind(edge);
      if (kind !== "canonical" && kind !== "hreflang") reach(edgeTarget(edge), (level[id] ?? 0) + 1);
    }
  }
  return pages.length > 0 ? head + pages.length : null;
};
