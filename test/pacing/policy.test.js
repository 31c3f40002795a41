import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { extendHold, NO_HOLD } from "../../src/pacing/hold";
import { freshLadder, stepDown } from "../../src/pacing/ladder";
import { LapseWatch } from "../../src/pacing/lapse";
import { applyRefusal, applyTerms, freshOrigin } from "../../src/pacing/origin-state";
import { Pacer } from "../../src/pacing/pacer";
import { holdMsOf, readRetryAfterMs } from "../../src/pacing/retry-after";

const NOW = Date.UTC(2030, 2, 5, 6, 59, 0);
const PAUSES = [60_000, 300_000, 600_000];
const anyRate = fc.double({ min: 0.01, max: 1000, noNaN: true });
const usualRate = fc.oneof(
  fc.constantFrom(0.5, 1, 2, 2.5, 5, 9.9, 10, 19, 100),
  fc.double({ min: 0.3, max: 200, noNaN: true }),
);

function descend(rate) {
  const steps = [];
  for (let step = stepDown(freshLadder(rate), PAUSES); step; step = stepDown(step.ladder, PAUSES)) {
    steps.push([step.ladder.ceiling, step.pauseMs / 60_000]);
  }
  return steps;
}

describe("the ladder", () => {
  // biome-ignore format: one row for each rate
  it.each([
    [10, [[5, 0], [2.5, 0], [2, 1], [1, 5], [0.5, 10]]],
    [3, [[2, 1], [1, 5], [0.5, 10]]],
    [2, [[1, 5], [0.5, 10]]],
    [1.5, [[1, 5], [0.5, 10]]],
    [0.8, [[0.5, 10]]],
    [0.5, []],
    [0.1, []],
  ])("descends from %d by its fixed steps and pauses", (rate, steps) => {
    expect(descend(rate)).toEqual(steps);
  });

  it("falls by at most half, and pauses once on every rung below any rate", () => {
    fc.assert(
      fc.property(anyRate, (rate) => {
        const steps = descend(rate);
        steps.forEach(([ceiling], index) => {
          const before = steps[index - 1]?.[0] ?? rate;
          expect(ceiling).toBeLessThan(before);
          expect(ceiling).toBeGreaterThanOrEqual(before / 2);
        });
        const paused = steps.filter(([, pause]) => pause > 0).map(([ceiling]) => ceiling);
        expect(paused).toEqual([2, 1, 0.5].filter((rung) => rung < rate));
      }),
    );
  });
});

describe("a hold", () => {
  it("ends at the latest of its deadlines, which never add up", () => {
    const waits = fc.array(fc.tuple(fc.nat(10_000), fc.integer({ min: 1, max: 600_000 })), { minLength: 1 });
    fc.assert(
      fc.property(waits, (given) => {
        const hold = given.reduce((held, [at, waitMs]) => extendHold(held, "ladder", waitMs, NOW + at), NO_HOLD);
        expect(hold.until).toBe(NOW + Math.max(...given.map(([at, waitMs]) => at + waitMs)));
      }),
    );
  });
});

describe("Retry-After", () => {
  const waitFor = (value, others) => readRetryAfterMs(new Headers({ "retry-after": value, ...others }), NOW);

  it.each(["60", "Tue, 05 Mar 2030 07:00:00 GMT", "Tuesday, 05-Mar-30 07:00:00 GMT", "Tue Mar  5 07:00:00 2030"])(
    "reads %j",
    (value) => expect(waitFor(value)).toBe(60_000),
  );

  it.each(["", "soon", "-5", "1.5", "5, 5", "12 2099", "2030-03-05T07:00:00Z", "Sat, 30 Feb 2030 07:00:00 GMT"])(
    "ignores %j",
    (value) => expect(waitFor(value)).toBeNull(),
  );

  it("measures a date by the server's clock, and never below zero", () => {
    expect(waitFor("Tue, 05 Mar 2030 09:00:05 GMT", { date: "Tue, 05 Mar 2030 09:00:00 GMT" })).toBe(5000);
    expect(waitFor("Tue, 05 Mar 2030 06:00:00 GMT")).toBe(0);
  });

  it("takes a two-digit year over 50 years ahead for one in the past", () => {
    expect(waitFor("Monday, 05-Mar-79 07:00:00 GMT")).toBeGreaterThan(0);
    expect(waitFor("Thursday, 05-Mar-81 07:00:00 GMT")).toBe(0);
  });

  it("reads any date that a server can write", () => {
    fc.assert(
      fc.property(fc.nat(1e9), (seconds) => waitFor(new Date(NOW + seconds * 1000).toUTCString()) === seconds * 1000),
    );
  });

  it("holds within the cap whatever the header says, and only after a 429 or a 5xx", () => {
    const value = fc.oneof(
      fc.string(),
      fc.stringMatching(/^\d{1,400}$/),
      fc.stringMatching(/^[A-Z][a-z]{2}, [ -~]{0,30}$/),
    );
    fc.assert(
      fc.property(value, fc.integer({ min: 200, max: 999 }), (text, status) => {
        const holdMs = holdMsOf(status, new Headers({ "retry-after": text }), 60_000, NOW);
        expect(holdMs).toBeGreaterThanOrEqual(0);
        expect(holdMs).toBeLessThanOrEqual(status === 429 || (status >= 500 && status < 600) ? 60_000 : 0);
      }),
      { numRuns: 500 },
    );
  });
});

const termsOf = (crawlId, rate, more) => ({
  ...{ crawlId, run: 1, ladder: freshLadder(rate), concurrency: 32, isHalted: false },
  ...{ expiresAt: Number.POSITIVE_INFINITY, journalled: 0, ...more },
});

function originWith(...terms) {
  const state = freshOrigin();
  for (const each of terms) applyTerms(state, each, NOW);
  return state;
}

const refuse = (state, epoch, now, holdMs = 0, status = 429) =>
  applyRefusal(state, { crawlId: "a", epoch, holdMs, refusal: { url: "/", status } }, PAUSES, now);

/** Each crawl asks again the moment it is granted a permit, and the timer is late by each of `lateness` in turn. */
function grantsOf(state, lateness, seconds) {
  const pacer = new Pacer();
  const asks = [...state.members.keys()].map((crawlId) => ({ slot: crawlId, crawlId, askedAt: NOW, flightMs: 0 }));
  const grants = [];
  for (let now = NOW, wake = 0; now < NOW + seconds * 1000; wake++) {
    const ask = asks.find((each) => pacer.decide(state, { ...each, giveUpAt: now + 1e6 }, now).kind === "granted");
    if (ask) {
      grants.push({ at: now, crawlId: ask.crawlId });
      // One waiter is always behind the one that was served.
      asks.push(...asks.splice(asks.indexOf(ask), 1));
      continue;
    }
    const dueAt = Math.min(...asks.map((each) => pacer.decide(state, { ...each, giveUpAt: now + 1e6 }, now).retryAt));
    now = Math.ceil(dueAt) + lateness[wake % lateness.length];
  }
  return grants;
}

function busiestSecond(grants) {
  let first = 0;
  return grants.reduce((most, { at }, last) => {
    while (at - grants[first].at >= 1000) first++;
    return Math.max(most, last - first + 1);
  }, 0);
}

const allowedAt = (rate) => Math.floor(Math.max(rate + 1, rate * 1.1));

describe("the pacer", () => {
  const lateBy = (most) => fc.array(fc.nat(most), { minLength: 1, maxLength: 20 });

  it("lets no second pass the ceiling by more than one, however late its timer is", () => {
    fc.assert(
      fc.property(usualRate, lateBy(1500), (rate, lateness) => {
        expect(busiestSecond(grantsOf(originWith(termsOf("a", rate)), lateness, 8))).toBeLessThanOrEqual(
          allowedAt(rate),
        );
      }),
    );
  });

  it("uses the whole ceiling although its timer is a little late", () => {
    fc.assert(
      fc.property(fc.constantFrom(0.5, 2, 10, 50, 100), lateBy(10), (rate, lateness) => {
        const grants = grantsOf(originWith(termsOf("a", rate)), lateness, 10);
        expect(((grants.length - 1) * 1000) / (grants.at(-1).at - grants[0].at) / rate).toBeGreaterThan(0.99);
      }),
      { numRuns: 30 },
    );
  });

  it("makes up a stall of 40 ms at 100 a second, and leaves half of the slack unused after a longer one", () => {
    const stallingFor = (ms) => grantsOf(originWith(termsOf("a", 100)), [ms, ...Array(50).fill(0)], 10);
    expect(stallingFor(40).length).toBeGreaterThanOrEqual(996);
    expect(busiestSecond(stallingFor(300))).toBeLessThanOrEqual(105);
  });

  it("keeps each of several crawls under its own ceiling, and all of them under the highest", () => {
    fc.assert(
      fc.property(fc.array(usualRate, { minLength: 2, maxLength: 4 }), lateBy(30), (rates, lateness) => {
        const grants = grantsOf(originWith(...rates.map((rate, index) => termsOf(`${index}`, rate))), lateness, 4);
        expect(busiestSecond(grants)).toBeLessThanOrEqual(allowedAt(Math.max(...rates)));
        rates.forEach((rate, index) => {
          const own = grants.filter(({ crawlId }) => crawlId === `${index}`);
          expect(own.length).toBeGreaterThan(0);
          expect(busiestSecond(own)).toBeLessThanOrEqual(allowedAt(rate));
        });
      }),
      { numRuns: 50 },
    );
  });

  const askAt = (pacer, state, now, slot = "slot", crawlId = "a") =>
    pacer.decide(state, { slot, crawlId, askedAt: now, giveUpAt: now + 4000, flightMs: 20_000 }, now);

  it("earns no burst from idle time", () => {
    const [pacer, state] = [new Pacer(), originWith(termsOf("a", 100))];
    askAt(pacer, state, NOW);
    expect(askAt(pacer, state, NOW + 9000).kind).toBe("granted");
    expect(askAt(pacer, state, NOW + 9000)).toEqual({ kind: "waiting", retryAt: NOW + 9010 });
  });

  it("grants no more than `concurrency`, until a slot is given back or runs out", () => {
    const [pacer, state] = [new Pacer(), originWith(termsOf("a", 10, { concurrency: 2 }))];
    const kinds = [1, 2, 3].map((slot) => askAt(pacer, state, NOW + slot * 100, slot).kind);
    expect(kinds).toEqual(["granted", "granted", "waiting"]);
    pacer.release(1);
    expect(askAt(pacer, state, NOW + 400, 3).kind).toBe("granted");
    expect(askAt(pacer, state, NOW + 20_000, 4).kind).toBe("waiting");
    expect(askAt(pacer, state, NOW + 20_200, 4).kind).toBe("granted");
  });

  it("sends a turn away from a permit that is far off, and remembers a slow clock through a reset", () => {
    const [pacer, state] = [new Pacer(), originWith(termsOf("a", 0.01))];
    askAt(pacer, state, NOW);
    const woken = Pacer.afterReset(state, pacer.clocks, NOW + 50_000);
    expect(askAt(woken, state, NOW + 50_000).kind).toBe("later");
    expect(askAt(woken, state, NOW + 99_000)).toEqual({ kind: "waiting", retryAt: NOW + 100_000 });
  });

  it("holds crawls and guests alike for the site's Retry-After, and only guests for a guest's", () => {
    const [pacer, state] = [new Pacer(), originWith(termsOf("a", 10))];
    refuse(state, 0, NOW, 5000, 503);
    for (const crawlId of ["a", null]) {
      expect(askAt(pacer, state, NOW + 4999, "slot", crawlId)).toEqual({ kind: "held", until: NOW + 5000 });
    }
    state.guestsHeldUntil = NOW + 9000;
    expect(["a", null].map((crawlId) => askAt(pacer, state, NOW + 5000, "slot", crawlId).kind)).toEqual([
      "granted",
      "held",
    ]);
  });
});

describe("a permit", () => {
  it("lapses after 250 ms, whatever the distance to the origin and however its clock is set", () => {
    fc.assert(
      fc.property(fc.integer({ min: -5000, max: 5000 }), (offsetMs) => {
        const watch = new LapseWatch();
        expect([0, 250, 251, 10].map((lateMs) => watch.hasLapsed(NOW, NOW + offsetMs + lateMs))).toEqual([
          false,
          false,
          true,
          false,
        ]);
      }),
    );
  });
});

describe("an origin", () => {
  const ceilings = (state) => [...state.members.values()].map(({ ladder }) => ladder.ceiling);

  it("steps every crawl once for a burst of 429s, and none for a 5xx", () => {
    const state = originWith(termsOf("a", 20), termsOf("b", 8));
    for (const status of [503, 429, 429, 429]) refuse(state, 0, NOW, 0, status);
    expect(ceilings(state)).toEqual([10, 4]);
    refuse(state, state.epoch, NOW);
    expect(ceilings(state)).toEqual([5, 2]);
    expect(state.hold).toEqual({ reason: "ladder", until: NOW + 60_000 });
  });

  it("starts a newcomer no faster than a crawl that has stepped down, while that one runs", () => {
    const state = originWith(termsOf("a", 20));
    refuse(state, 0, NOW);
    expect(applyTerms(state, termsOf("b", 50), NOW).ladder.ceiling).toBe(10);
    for (const crawlId of ["a", "b"]) applyTerms(state, termsOf(crawlId, 50, { isHalted: true }), NOW);
    expect(applyTerms(state, termsOf("c", 50), NOW)).toMatchObject({ ladder: { ceiling: 50 }, hasShared: false });
  });

  it("does not raise a ceiling when a crawl repeats its terms", () => {
    const state = originWith(termsOf("a", 20));
    refuse(state, 0, NOW);
    expect(applyTerms(state, termsOf("a", 20), NOW).ladder.ceiling).toBe(10);
  });
});
