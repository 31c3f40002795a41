/** What ends together: a Worker's invocation, or all the calls to one instance of an object. */
export const freshLife = (now) => ({ isOver: false, activeAt: now, connections: 0 });

/** One run of a handler, or one call to an object, and what it uses of Cloudflare's limits. */
export class Invocation {
  /** When its calls to objects failed. */
  failures = [];
  cutAt = Number.POSITIVE_INFINITY;
  #totals = {};

  constructor(world, name, life = freshLife(world.clock.now)) {
    Object.assign(this, { world, name, life });
    if (!world.peaks.has(name)) world.peaks.set(name, {});
  }

  /** Keeps the highest value of a measure for each name of invocation. */
  measure(measure, value) {
    const peaks = this.world.peaks.get(this.name);
    peaks[measure] = Math.max(peaks[measure] ?? 0, value);
  }

  count(measure, amount = 1) {
    this.#totals[measure] = (this.#totals[measure] ?? 0) + amount;
    this.measure(measure, this.#totals[measure]);
  }

  cutOff() {
    this.life.isOver = true;
    this.cutAt = this.world.clock.now;
  }

  /** A subrequest that holds a connection. `serve` runs on arrival, even if the caller has died on the way. */
  connect(travelMs, serve) {
    const { clock } = this.world;
    this.count("subrequests");
    this.measure("connections", ++this.life.connections);
    return new Promise((resolve, reject) => {
      const reply = (settle) => (value) => clock.after(travelMs, this, () => settle(value));
      clock.after(travelMs, null, () => serve().then(reply(resolve), reply(reject)));
    }).finally(() => this.life.connections--);
  }
}
