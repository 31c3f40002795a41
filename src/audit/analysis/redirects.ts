import { FLAG, has } from "./flags";

const MAX_HOPS = 10;

export interface Routes {
  flags: Uint32Array;
  forward: Uint32Array;
}

interface Trail {
  hops: number;
  isLoop: boolean;
  /** 0 for a loop, and for a trail that leaves what the crawl requested. */
  endId: number;
  /** The last URL of the trail that was requested. */
  lastId: number;
}

export function trace({ flags, forward }: Routes, id: number): Trail {
  let lastId = id;
  for (let hops = 0, at = id; ; hops++, at = forward[at] ?? 0) {
    if (!has(flags, at, FLAG.settled)) return { hops, isLoop: false, endId: 0, lastId };
    lastId = at;
    if (!has(flags, at, FLAG.redirects)) return { hops, isLoop: false, endId: at, lastId };
    // A trail that returns to a URL already passed never ends, so counting hops finds it too.
    if (hops === MAX_HOPS) return { hops, isLoop: true, endId: 0, lastId };
  }
}

/** The URL itself, if it does not redirect. */
export const endOf = (routes: Routes, id: number) =>
  has(routes.flags, id, FLAG.redirects) ? trace(routes, id).endId : id;
