// Many turns may share one isolate and its 128 MB. Each may buffer a small page; only a few may hold a large one.

export const SMALL_BODY_BYTES = 384 * 1024;

const MAX_HOLDERS = 3;
const POLL_MS = 20;
// No turn lives longer, so the place of one that was cut off comes free by itself.
const HOLD_MS = 30_000;

const holders = new Map<LargeBodyPlace, number>();

/** Leave to hold one large body, and all that is made from it, until it has been stored. */
export class LargeBodyPlace {
  get isHeld(): boolean {
    return holders.has(this);
  }

  /** Polls, because a promise from another invocation would never settle if that one died. False if time ran out. */
  async take(until: number): Promise<boolean> {
    for (let now = Date.now(); now < until; now = Date.now()) {
      for (const [holder, expiresAt] of holders) if (expiresAt <= now) holders.delete(holder);
      if (holders.size < MAX_HOLDERS) {
        holders.set(this, now + HOLD_MS);
        return true;
      }
      await scheduler.wait(POLL_MS);
    }
    return false;
  }

  leave(): void {
    holders.delete(this);
  }
}
