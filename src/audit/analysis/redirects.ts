import { FLAG, has } from "./flags";

const MAX_HOPS = 10;

export interface Routes {
  flags: Uint32Array;
  forward: Uint32Array;
}

/** Follows a URL's redirects. `endId` is 0 for a loop, and for a trail that leaves what the crawl requested. */
export function trace({ flags, forward }: Routes, id: number): { hops: number; endId: number; isLoop: boolean } {
  let hops = 0;
  let at = id;
  for (; has(flags, at, FLAG.redirects); hops++) {
    // A trail that returns to a URL already passed never ends, so counting hops finds it too.
    if (hops === MAX_HOPS) return { hops, endId: 0, isLoop: true };
    at = forward[at] ?? 0;
  }
  return { hops, endId: has(flags, at, FLAG.settled) ? at : 0, isLoop: false };
}

/** The URL itself, if it does not redirect. */
export const endOf = (routes: Routes, id: number) =>
  has(routes.flags, id, FLAG.redirects) ? trace(routes, id).endId : id;
