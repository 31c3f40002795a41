// Faults on the real runtime. test/simulation has many more, on a simulated one.
import {
  createExecutionContext,
  createMessageBatch,
  runInDurableObject,
  waitOnExecutionContext,
} from "cloudflare:test";
import { env } from "cloudflare:workers";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import worker from "../../src/worker";
import { startCrawl, until } from "../kit/service";
import { catalogue, openSite, range, refused, sleep } from "../kit/web";

const PAGES = 30;
const ALL_PATHS = ["/", ...range(PAGES).map((index) => `/p/${index}`)].sort();

/** Takes the queue's place, for the Worker and its objects alike. `route(body, deliver)` decides each message's fate. */
function interceptQueue(route) {
  const sent = [];
  const spy = vi.spyOn(Object.getPrototypeOf(env.JOBS), "sendBatch").mockImplementation(async (messages) => {
    sent.push(...messages.map(({ body }) => body));
  });
  async function deliver(body) {
    const context = createExecutionContext();
    await worker.queue(
      createMessageBatch("jobs", [{ id: "job", timestamp: new Date(), attempts: 1, body }]),
      env,
      context,
    );
    await waitOnExecutionContext(context);
  }
  const deliveries = [];
  const timer = setInterval(() => deliveries.push(...sent.splice(0).map((body) => route(body, deliver))), 10);
  onTestFinished(() => {
    clearInterval(timer);
    spy.mockRestore();
  });
  return deliveries;
}

const reset = (stub) => runInDurableObject(stub, (_, state) => state.abort("Reset")).catch(() => {});

async function expectWhole(crawl, site) {
  expect(await crawl.ended()).toMatchObject({
    state: "finished",
    counts: { discovered: PAGES + 1, pending: 0, by_status: { 200: PAGES + 1 } },
    coverage: { complete: true },
  });
  expect((await crawl.urls()).map(({ url }) => url.slice(site.origin.length)).sort()).toEqual(ALL_PATHS);
}

describe("messages", () => {
  it("that are doubled and shuffled fetch each page once", async () => {
    let count = 0;
    const deliveries = interceptQueue((body, deliver) =>
      Promise.all(range(3).map(() => sleep((++count * 73) % 200).then(() => deliver(body)))),
    );
    const site = openSite(catalogue(PAGES));
    const crawl = await startCrawl({ url: site.origin });
    await expectWhole(crawl, site);
    await Promise.all(deliveries);
    expect(count).toBeGreaterThanOrEqual(12);
    expect(site.paths().sort()).toEqual(ALL_PATHS);
    expect((await crawl.journal()).map(({ event }) => event)).toEqual(["start", "analysis", "end"]);
  });

  it("that are lost are sent again by the crawl's alarm", async () => {
    const lost = [];
    const site = openSite(catalogue(PAGES));
    interceptQueue((body, deliver) => (lost.length === 0 ? lost.push(body) : deliver(body)));
    await expectWhole(await startCrawl({ url: site.origin }), site);
    expect(lost).toMatchObject([{ kind: "turn" }]);
    expect(site.paths().sort()).toEqual(ALL_PATHS);
  });
});

describe("a reset in mid-turn", () => {
  it("of both objects loses no page", async () => {
    const site = openSite(catalogue(PAGES));
    const crawl = await startCrawl({ url: site.origin, rate: 20, timeout_s: 1 });
    for (const hits of [5, 15]) {
      await until(() => site.hits.length >= hits);
      await Promise.all([reset(env.CRAWLS.getByName(crawl.id)), reset(env.ORIGINS.getByName(site.origin))]);
    }
    await expectWhole(crawl, site);
  });

  it("of the Origin object forgets neither the hold nor the lowered ceiling", async () => {
    const site = openSite(catalogue(8, (index) => (index === 2 ? refused("3") : undefined)));
    const crawl = await startCrawl({ url: site.origin, rate: 20, concurrency: 1 });
    await crawl.when(({ origins }) => origins[0]?.held_until);
    await reset(env.ORIGINS.getByName(site.origin));
    expect((await crawl.ended()).origins).toMatchObject([{ ceiling: 10 }]);
    const [refusal] = site.hitsFor("/p/2");
    expect(site.hits[site.hits.indexOf(refusal) + 1].at - refusal.answeredAt).toBeGreaterThanOrEqual(3000);
  });
});
