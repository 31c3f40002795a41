// The queue and its consumer. Each message travels for a time of its own, so they arrive in any order.
import { Invocation } from "./invocation";

const WAIT_UNTIL_MS = 30_000;

export class Queue {
  /** For each job under way, what cuts it off. */
  #running = new Set();
  #arrived = [];
  #restarts = 0;

  constructor(world) {
    this.world = world;
  }

  sendBatch(messages) {
    const { clock, chance, weather } = this.world;
    clock.current.measure("bytes in a send", JSON.stringify(messages).length);
    return clock.current.connect(chance.between(2, 15), async () => {
      const isRefused = weather.strikes("queue refuses");
      if (!isRefused || chance.happens(0.5)) for (const message of messages) this.#post(message);
      if (isRefused)
        throw new Error(chance.pick(["Network connection lost.", "Queue sendBatch failed: Internal error"]));
    });
  }

  /** As when the local runtime is killed, whose queue is in memory. */
  loseEverything() {
    this.#restarts++;
    this.#arrived = [];
    for (const cutOff of this.#running) cutOff();
  }

  #post({ body, delaySeconds = 0 }) {
    const { clock, chance, weather } = this.world;
    const restarts = this.#restarts;
    const copies = weather.strikes("message lost") ? 0 : weather.strikes("message doubled") ? 2 : 1;
    for (let copy = 0; copy < copies; copy++) {
      const lateMs = weather.strikes("message late") ? chance.pick([1000, 10_000, 120_000]) * chance.fraction() : 0;
      clock.after(delaySeconds * 1000 + lateMs + chance.between(5, 60), null, () => {
        if (restarts === this.#restarts) this.#arrived.push(structuredClone(body));
        this.#deliver();
      });
    }
  }

  #deliver() {
    const { clock, chance, weather, worker, env } = this.world;
    while (this.#arrived.length > 0 && !(weather.hasOneConsumer && this.#running.size > 0)) {
      const body = this.#arrived.shift();
      const invocation = new Invocation(this.world, `job ${body.kind}`);
      const startedAt = clock.now;
      const end = () => {
        invocation.measure("seconds", (clock.now - startedAt) / 1000);
        invocation.life.isOver = true;
        this.#running.delete(cutOff);
        if (this.#arrived.length > 0) clock.after(1, null, () => this.#deliver());
      };
      const cutOff = () => {
        invocation.cutOff();
        end();
      };
      this.#running.add(cutOff);
      const isDoomed = weather.strikes("job cut off");
      clock.after(isDoomed ? chance.pick([100, 500, 3000]) * chance.fraction() : WAIT_UNTIL_MS, invocation, cutOff);
      clock.after(0, invocation, async () => {
        const work = [];
        await worker.default.queue({ messages: [{ body, ack() {} }] }, env, { waitUntil: (job) => work.push(job) });
        await Promise.all(work);
        end();
      });
    }
  }
}
