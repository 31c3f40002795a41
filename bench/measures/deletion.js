// Deletes a large crawl while another runs at 10 a second on the same database.
import { setTimeout as sleep } from "node:timers/promises";
import { withAndante } from "../rig/andante.js";
import { megabytes, whole } from "../rig/figures.js";
import { shop } from "../rig/shop.js";
import { shopCrawls } from "../rig/shop-crawl.js";
import { allowedInASecond, busiestSecond, meanRate, now, openSite } from "../rig/site.js";

const RATE = 10;
const MARGIN_MS = 3000;
const GIVE_UP_MS = 600_000;

async function deleteBesideCrawl(andante, id) {
  const weigh = (crawl) => andante.call("GET", `/bench/bytes?crawl=${crawl}`);
  const before = await weigh(id);
  const site = await openSite(shop(20_000), { latencyMs: 100 });
  const other = await andante.begin({ url: site.startUrl, rate: RATE });
  await sleep(MARGIN_MS);

  async function remove(crawl) {
    const giveUpAt = now() + GIVE_UP_MS;
    await andante.call("DELETE", `/v1/crawls/${crawl}`);
    while (!(await weigh(crawl)).isGone) {
      if (now() > giveUpAt) throw new Error("The deletion did not end");
      await sleep(250);
    }
  }

  const from = now();
  await remove(id);
  const until = now();
  await sleep(MARGIN_MS);
  // The other crawl goes too, so that its rows are not taken for leftovers.
  await remove(other.id);
  site.close();
  // With the request on either side, so that a stall at the start or the end counts.
  const first = site.hits.findLastIndex(({ at }) => at < from);
  const hits = site.hits.slice(first, site.hits.findIndex(({ at }) => at > until) + 1);
  return { before, after: await weigh(id), tookMs: until - from, hits };
}

export async function* measure(plan) {
  const size = plan.pages(100_000);
  const [{ id, stateDir, emptyD1Bytes }] = await shopCrawls(size, 1);
  const { before, after, tookMs, hits } = await withAndante({ entry: "weighed.js", stateDir }, (andante) =>
    deleteBesideCrawl(andante, id),
  );
  const [held, left] = [before, after].map(({ d1, object }) => d1 - emptyD1Bytes + object);
  const share = meanRate(hits) / RATE;
  const longestGap = Math.max(...hits.slice(1).map(({ at }, index) => at - hits[index].at));
  yield {
    label: `Deleting ${whole(size)} pages`,
    figure: `${(tookMs / 1000).toFixed(1)} s, ${megabytes(left)} left of ${megabytes(held)}`,
    goal: "under 1% left",
    isMet: left < held / 100,
  };
  yield {
    label: "The other crawl meanwhile, mean rate over ceiling",
    figure: `${share.toFixed(3)}, busiest second ${busiestSecond(hits)}, longest gap ${whole(longestGap)} ms`,
    goal: `0.95 or more, and at most ${allowedInASecond(RATE)} in a second`,
    isMet: share >= 0.95 && busiestSecond(hits) <= allowedInASecond(RATE),
  };
}
