// Ten crawls at once, each of its own site at 10 a second. The figure is that of the site which fared worst.
import { checkStored, withAndante } from "../rig/andante.js";
import { median, repeat, withRuns } from "../rig/figures.js";
import { shop } from "../rig/shop.js";
import { afterFirstPage, allowedInASecond, busiestSecond, meanRate, openSite } from "../rig/site.js";

const SITES = 10;
const RATE = 10;

async function crawlSite(andante, size) {
  const site = await openSite(shop(size), { latencyMs: 100 });
  const { coverage } = await andante.crawl({ url: site.startUrl, rate: RATE }).finally(site.close);
  checkStored("Andante", coverage.pages_audited, size);
  return site.hits;
}

export async function* measure(plan) {
  const crawlAll = (andante) => Promise.all(Array.from({ length: SITES }, () => crawlSite(andante, plan.pages(200))));
  const runs = await repeat(plan.rounds, () => withAndante({}, crawlAll));
  const shares = runs.map((sites) => Math.min(...sites.map((hits) => meanRate(afterFirstPage(hits)) / RATE)));
  const peak = Math.max(...runs.flat().map(busiestSecond));
  yield {
    label: `The slowest of ${SITES} sites, mean rate over ceiling`,
    figure: `${withRuns(shares, (share) => share.toFixed(3))}, busiest second ${peak}`,
    goal: `0.95 or more, and at most ${allowedInASecond(RATE)} in a second`,
    isMet: median(shares) >= 0.95 && peak <= allowedInASecond(RATE),
  };
}
