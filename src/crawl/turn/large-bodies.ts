// Many turns may share one isolate and its 128 MB. Each may buffer a small page; only a few may hold a larger one.
import { type BoundedBody, joinChunks } from "../../net/body";

const POLL_MS = 20;
// No turn lives longer, so the place of one that was cut off comes free by itself.
const HOLD_MS = 30_000;

const pool = (overBytes: number, places: number) => ({ overBytes, places, holders: new Map<LargeBodyPlace, number>() });

// Whoever waits for the second pool holds the first, and never the other way round, so they cannot deadlock.
const LARGE = pool(384 * 1024, 10);
const HUGE = pool(1280 * 1024, 3);

/** Leave to hold one large body. A huge one keeps its place until all that was made from it has been stored. */
export class LargeBodyPlace {
  get isHuge(): boolean {
    return HUGE.holders.has(this);
  }

  fits(bytes: number): boolean {
    return [LARGE, HUGE].every(({ overBytes, holders }) => bytes <= overBytes || holders.has(this));
  }

  /** Polls, because a promise from another invocation would never settle if that one died. False if time ran out. */
  async growTo(bytes: number, until: number): Promise<boolean> {
    for (let now = Date.now(); now < until; now = Date.now()) {
      for (const { overBytes, places, holders } of [LARGE, HUGE]) {
        for (const [holder, expiresAt] of holders) if (expiresAt <= now) holders.delete(holder);
        if (bytes > overBytes && holders.size < places) holders.set(this, now + HOLD_MS);
        if (!holders.has(this)) break;
      }
      if (this.fits(bytes)) return true;
      await scheduler.wait(POLL_MS);
    }
    return false;
  }

  leave(): void {
    for (const { holders } of [LARGE, HUGE]) holders.delete(this);
  }
}

/** A whole body, and how long it waited for a place. Null if none came free by `until`. */
export async function readWhole(body: BoundedBody, maxBytes: number, place: LargeBodyPlace, until: number) {
  const chunks: Uint8Array[] = [];
  let waitedMs = 0;
  for await (const chunk of body.blocks(maxBytes)) {
    chunks.push(chunk);
    if (place.fits(body.size)) continue;
    const askedAt = Date.now();
    if (!(await place.growTo(body.size, until))) return null;
    waitedMs += Date.now() - askedAt;
  }
  const bytes = joinChunks(chunks);
  // Large pages can come faster than the collector frees their blocks.
  if (place.isHuge) for (const { buffer } of chunks) (buffer as ArrayBuffer).transfer(0);
  return { bytes, waitedMs };
}
