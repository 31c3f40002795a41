import { setTimeout as sleep } from "node:timers/promises";
import { expect, it } from "vitest";
import { launch, ROOT, scratchFolder } from "../node/kit/processes";
import { listen } from "../node/kit/sites";
import { Chance } from "../simulation/platform/chance";

const KILLS = 20;
const PAGES = 1500;
const HOLD_S = 15;
// Requests that had their permits when the refusal was given, on a busy machine.
const IN_FLIGHT_MS = 1500;

/** A tree of pages, so that one which is lost takes its branch along. It refuses one request when told to. */
async function openShop() {
  const shop = { refusesNext: false, refused: [] };
  const { origin, hits } = await listen((hit) => {
    hit.at = Date.now();
    const index = Number(/^\/p\/(\d+)$/.exec(hit.path)?.[1]);
    if (!(index < PAGES)) return;
    if (shop.refusesNext) {
      shop.refusesNext = false;
      shop.refused.push(hit);
      return { status: 503, headers: { "retry-after": HOLD_S } };
    }
    const children = [1, 2, 3, 4].map((nth) => index * 4 + nth).filter((child) => child < PAGES);
    return { body: `<title>Page ${index}</title>${children.map((child) => `<a href="/p/${child}">on</a>`).join("")}` };
  });
  return Object.assign(shop, { origin, hits });
}

async function start(folder) {
  const flags = ["--port", 0, "--persist-to", folder, "--var", "ALLOW_PRIVATE_TARGETS:true"];
  const run = launch("npm", ["start", "--", ...flags], { cwd: ROOT });
  const [, url, token] = await run.printed(/running at (\S+)\s+Token +(.+)/);
  async function api(path, body) {
    const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
    const reply = await fetch(url + path, { method: body ? "POST" : "GET", headers, body: JSON.stringify(body) });
    if (!reply.ok) throw new Error(`${path} answered ${reply.status}: ${await reply.text()}`);
    return reply.json();
  }
  return { ...run, api };
}

const eventually = (probe) => expect.poll(probe, { timeout: 300_000, interval: 50 });

it(`loses no page and forgets no hold when it is killed ${KILLS} times in one crawl`, async () => {
  const chance = new Chance("kills");
  const [shop, folder] = [await openShop(), scratchFolder()];
  let service = await start(folder);
  const options = { url: `${shop.origin}/p/0`, rate: 25, timeout_s: 5, sitemaps: false, external_links: false };
  const crawl = `/v1/crawls/${(await service.api("/v1/crawls", options)).id}`;

  for (let kill = 1; kill <= KILLS; kill++) {
    const before = shop.hits.length;
    await eventually(() => shop.hits.length).toBeGreaterThan(before + 1);
    await sleep(chance.between(0, 1500));
    if (kill % 5 === 0) {
      shop.refusesNext = true;
      await eventually(async () => (await service.api(crawl)).origins[0].held_until).not.toBeNull();
    }
    expect((await service.api(crawl)).phase).toBe("crawling");
    service.signalGroup("SIGKILL");
    await service.ended;
    service = await start(folder);
  }
  await eventually(async () => (await service.api(crawl)).state).toBe("finished");

  for (const { at } of shop.refused) {
    expect(shop.hits.filter((hit) => hit.at > at + IN_FLIGHT_MS && hit.at < at + HOLD_S * 1000)).toEqual([]);
  }
  // A URL that was on the wire at three kills is given up on, and says so. Like a 503, it is fetched by a resume.
  const { counts } = await service.api(crawl);
  console.log(`${shop.hits.length} requests, ${shop.refused.length} holds, and before the resume:`, counts);
  await service.api(`${crawl}/resume`, { retry: ["5xx", "network_error"] });
  await eventually(async () => (await service.api(crawl)).state).toBe("finished");

  const first = await service.api(`${crawl}/urls?limit=1000`);
  const second = await service.api(`${crawl}/urls?limit=1000&cursor=${first.next_cursor}`);
  const titles = [...first.items, ...second.items].map(({ title }) => title);
  expect(titles.sort()).toEqual(Array.from({ length: PAGES }, (_, index) => `Page ${index}`).sort());
  expect(await service.api(crawl)).toMatchObject({
    counts: { by_status: { 200: PAGES } },
    coverage: { complete: true },
  });
});
