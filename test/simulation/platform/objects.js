// Durable Objects: calls that take time, memory that is lost, and alarms.
import { freshLife, Invocation } from "./invocation";
import { ObjectStorage } from "./object-storage";

const IDLE_MS = 10_000;
const ALARM_RETRIES = 6;

const resetError = () => Object.assign(new Error("Durable Object reset"), { durableObjectReset: true });

/** One named object, through all its instances. */
class Host {
  resets = 0;
  #instance = null;
  #life = null;
  #openCalls = new Set();
  #alarm = null;

  constructor(world, className) {
    Object.assign(this, { world, className });
    this.storage = new ObjectStorage(world.clock, (at) => this.#setAlarm(at));
  }

  /** Whatever the instance was waiting for never comes. What it wrote before its last `await` is kept. */
  reset() {
    this.resets++;
    this.#evict();
    for (const fail of this.#openCalls) fail(resetError());
    this.#openCalls.clear();
  }

  #evict() {
    if (this.#life) this.#life.isOver = true;
    this.#life = null;
    this.#instance = null;
  }

  call(method, args) {
    const { clock, chance, weather, worker, env } = this.world;
    if (this.#openCalls.size === 0 && clock.now - this.#life?.activeAt > IDLE_MS) this.#evict();
    this.#life ??= freshLife(clock.now);
    this.#life.activeAt = clock.now;
    clock.current = new Invocation(this.world, `${this.className}.${method}`, this.#life);
    if (weather.strikes("object reset during a call")) {
      clock.after(chance.pick([0, 5, 20, 100]) * chance.fraction(), null, () => this.reset());
    }
    return new Promise((resolve, reject) => {
      this.#instance ??= new worker[this.className]({ storage: this.storage }, env);
      this.#openCalls.add(reject);
      (async () => this.#instance[method](...args))()
        .then(resolve, reject)
        .finally(() => this.#openCalls.delete(reject));
    });
  }

  #setAlarm(at, retries = 0) {
    const { clock, chance, weather } = this.world;
    if (this.#alarm) this.#alarm.isCancelled = true;
    this.#alarm = null;
    if (at === null) return;
    const lateMs = weather.strikes("alarm late") ? chance.between(100, 60_000) : chance.between(1, 10);
    this.#alarm = clock.after(Math.max(0, at - clock.now) + lateMs, null, async () => {
      this.#alarm = null;
      const mustRepeat = await this.call("alarm", []).then(
        () => weather.strikes("alarm doubled"),
        () => retries < ALARM_RETRIES,
      );
      if (mustRepeat && !this.#alarm) this.#setAlarm(clock.now + 2000 * 2 ** retries, retries + 1);
    });
  }
}

/** Calls on one stub arrive in order, and a reset breaks it for good. */
function stubOf(host) {
  const { clock, chance, weather } = host.world;
  let resets = null;
  let lastArrival = 0;

  async function arrive(method, args) {
    resets ??= host.resets;
    if (weather.strikes("object reset before a call")) host.reset();
    if (resets !== host.resets) throw resetError();
    const result = structuredClone(await host.call(method, args));
    if (weather.strikes("object's answer lost")) throw resetError();
    return result;
  }

  function send(method, ...given) {
    const caller = clock.current;
    const args = structuredClone(given);
    caller.count("subrequests");
    lastArrival = Math.max(lastArrival, clock.now + chance.between(1, 8));
    return new Promise((resolve, reject) => {
      const reply = (settle) => (value) => clock.after(chance.between(1, 8), caller, () => settle(value));
      clock.after(lastArrival - clock.now, null, () => arrive(method, args).then(reply(resolve), reply(reject)));
    }).catch((error) => {
      caller.failures.push(clock.now);
      throw error;
    });
  }

  return new Proxy({}, { get: (_, method) => (method === "then" ? undefined : send.bind(null, method)) });
}

export class Namespace {
  hosts = new Map();

  constructor(world, className) {
    Object.assign(this, { world, className });
  }

  getByName(name) {
    if (!this.hosts.has(name)) this.hosts.set(name, new Host(this.world, this.className));
    return stubOf(this.hosts.get(name));
  }
}
