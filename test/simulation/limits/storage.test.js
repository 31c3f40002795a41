import { expect, it, onTestFinished } from "vitest";
import { catalogue, text } from "../../kit/web";
import { Client } from "../platform/client";
import { loadWorker } from "../platform/worker";
import { ENDPOINTS, MINUTE_MS, World } from "../platform/world";

const PAGES = 400;
const KEY = "0f1e2d3c4b5a6978";

it("stops a crawl when the database is full, keeps IndexNow going, and resumes once there is room", async () => {
  const world = new World(await loadWorker(), "storage");
  onTestFinished(() => world.close());
  const client = new Client(world);
  const url = "https://shop.example";
  world.sites.set(url, (hit) => (hit.path === `/${KEY}.txt` ? text(KEY) : catalogue(PAGES)(hit)));
  world.sites.set(ENDPOINTS[0], () => ({ status: 200 }));

  await world.run(async () => {
    const empty = world.database.size();
    const old = await client.startCrawl({ url, rate: 100 });
    await client.ended(old);
    // Room for a part of a second crawl, and for all of it without the first.
    world.env.STORAGE_LIMIT_MB = String((empty + (world.database.size() - empty) * 1.15) / 1e6);

    const crawl = await client.startCrawl({ url, rate: 5 });
    const stopped = await client.ended(crawl);
    expect(stopped).toMatchObject({ state: "stopped", stop_reason: "storage_full", coverage: { complete: false } });
    expect(stopped.coverage.reasons[0]).toContain("the database is full");
    expect(stopped.counts.pending).toBeGreaterThan(0);
    expect(stopped.counts.response).toBeGreaterThan(0);
    expect(await client.list(`${crawl}/urls`)).toHaveLength(stopped.counts.response);

    await client.call("POST", `${crawl}/resume`, {});
    expect(await client.ended(crawl)).toMatchObject({ stop_reason: "storage_full", counts: stopped.counts });

    const site = `/v1/indexnow/sites/${(await client.call("POST", "/v1/indexnow/sites", { origin: url, key: KEY })).id}`;
    await client.call("POST", `${site}/urls`, { urls: [`${url}/p/1`] });
    expect(await client.call("POST", `${site}/drain`)).toMatchObject({ accepted: 1, pending: 0 });

    await client.call("DELETE", old);
    await world.clock.sleep(MINUTE_MS);
    await client.call("POST", `${crawl}/resume`, {});
    expect(await client.ended(crawl)).toMatchObject({ state: "finished", counts: { by_status: { 200: PAGES + 1 } } });
  });
});
