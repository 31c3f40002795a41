// The IndexNow part of a story: URLs are offered while the endpoints refuse, stall and drop connections.
import { range, refused } from "../../kit/web";
import { ENDPOINTS } from "../platform/world";
import { KEY, ORIGIN } from "./site";

const TROUBLE = [refused(), refused("30"), { status: 500 }, { status: 422 }, "reset", { delay: 60_000 }];

/** Offers URLs, and returns the function that, once all is calm, drains the queue and returns its complaints. */
export async function submit({ world, client, chance, site, isCalm }) {
  const { clock } = world;
  const takenAt = new Map();
  const offeredAt = new Map();
  for (const origin of ENDPOINTS) {
    world.sites.set(origin, ({ body }) => {
      if (!isCalm() && chance.happens(0.5)) return chance.pick(TROUBLE);
      for (const url of JSON.parse(body).urlList) takenAt.set(url, clock.now);
      return { status: chance.pick([200, 202]), delay: chance.between(10, 3000) };
    });
  }

  await client.call("POST", "/v1/indexnow/sites", { origin: ORIGIN, key: KEY }, { tolerated: [409] });
  const path = `/v1/indexnow/sites/${(await client.list("/v1/indexnow/sites"))[0].id}`;
  const offer = (urls, body) => {
    for (const url of urls) offeredAt.set(url, clock.now);
    return client.call("POST", `${path}/urls`, body);
  };
  for (const _ of range(3)) {
    // The lists overlap, so some URLs are offered again while they are on the wire.
    const urls = range(chance.happens(0.03) ? 1100 : chance.between(1, 30)).map((index) => `${ORIGIN}/new/${index}`);
    await offer(urls, { urls });
    if (chance.happens(0.7)) client.send("POST", `${path}/drain`);
    await clock.sleep(chance.between(0, 3000));
  }
  const hasFill = chance.happens(0.5);
  if (hasFill) await offer([], { sitemap: `${ORIGIN}/index.xml` });

  return async () => {
    const { fills } = await client.until(path, (view) => view.fills.every(({ state }) => state !== "running"));
    // A fill that could not read a sitemap says so, and promises nothing.
    if (fills.some(({ state, problem_count }) => state === "finished" && problem_count === 0))
      for (const url of site.listed) offeredAt.set(url, 0);
    await client.call("POST", `${path}/drain`);
    const { accepted } = await client.until(path, ({ pending }) => pending === 0);
    const lost = [...offeredAt].filter(([url, at]) => !(takenAt.get(url) >= at));
    return [
      ...lost.map(([url]) => `No endpoint took ${url} after it was last offered`),
      ...(accepted === takenAt.size
        ? []
        : [`${accepted} URLs count as accepted, and the endpoints took ${takenAt.size}`]),
    ];
  };
}
