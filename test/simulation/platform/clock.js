// Virtual time. Events run one at a time, and all that one causes at once is over before the next begins.
import { setImmediate as settled } from "node:timers/promises";

export class Clock {
  /** The invocation whose code is running. Its timers and calls are charged to it, and end with it. */
  current = null;
  /** Latest first. */
  #events = [];

  constructor(now) {
    this.now = now;
  }

  /** An event without an `invocation` is the platform's own, or the user's. */
  after(ms, invocation, run) {
    const event = { at: this.now + Math.max(0, Math.ceil(ms) || 0), invocation, run, isCancelled: false };
    this.#events.splice(this.#events.findLastIndex(({ at }) => at > event.at) + 1, 0, event);
    return event;
  }

  sleep(ms, invocation = null) {
    return new Promise((resolve) => this.after(ms, invocation, resolve));
  }

  /** Lets time pass until `promise` has settled. */
  async runUntil(promise, limitMs) {
    const deadline = this.now + limitMs;
    let isOver = false;
    const end = () => {
      isOver = true;
    };
    promise.then(end, end);
    for (await settled(); !isOver; ) {
      const { at, invocation, run, isCancelled } = this.#events.pop();
      if (isCancelled || invocation?.life.isOver) continue;
      if (at > deadline) throw new Error(`Not over after ${limitMs / 60_000} minutes`);
      this.now = at;
      this.current = invocation;
      if (invocation) invocation.life.activeAt = at;
      run();
      await settled();
    }
    return promise;
  }
}
