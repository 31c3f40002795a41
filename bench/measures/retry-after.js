// The site answers one request with 429 and `Retry-After: 5`, and counts those that arrive in the next five seconds.
import { ANDANTE, findPeers } from "../rig/crawlers.js";
import { takeTurns, whole, withRuns } from "../rig/figures.js";
import { shop } from "../rig/shop.js";
import { openSite } from "../rig/site.js";

// Enough are left after the refusal to fill the five seconds.
const PAGES = 70;
const REFUSED = 10;
const WAIT_S = 5;
const REFUSAL = { status: 429, headers: { "retry-after": WAIT_S }, body: "Too many requests" };

async function countIntruders({ crawl }) {
  const answer = shop(PAGES);
  let requests = 0;
  const site = await openSite((path) => (++requests === REFUSED ? REFUSAL : answer(path)));
  await crawl({ url: site.startUrl, rate: 10, concurrency: 16 }).finally(site.close);
  const [refused, ...later] = site.hits.slice(REFUSED - 1);
  if (later.length === 0) throw new Error("The crawl did not go on after the refusal");
  return later.filter(({ at }) => at < refused.at + WAIT_S * 1000).length;
}

export async function* measure(plan) {
  for (const [crawler, counts] of await takeTurns([ANDANTE, ...findPeers(plan)], plan.rounds, countIntruders)) {
    yield {
      label: `${crawler.name}, requests in a Retry-After of ${WAIT_S} s`,
      figure: withRuns(counts, whole),
      goal: crawler === ANDANTE && "0 in every run",
      isMet: counts.every((count) => count === 0),
    };
  }
}
