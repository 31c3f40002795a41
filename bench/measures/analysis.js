// From the request for the last page to readable findings, beside the time that the fetching took with no cap.
import { median, whole, withRuns } from "../rig/figures.js";
import { shopCrawls } from "../rig/shop-crawl.js";

const seconds = (ms) => `${(ms / 1000).toFixed(1)} s`;

export async function* measure(plan) {
  const size = plan.pages(10_000);
  const runs = await shopCrawls(size, plan.rounds);
  const each = (field) => runs.map((run) => run[field]);
  const shares = runs.map(({ analysisMs, crawlMs }) => analysisMs / crawlMs);
  yield { label: `Fetching ${whole(size)} pages`, figure: withRuns(each("crawlMs"), seconds) };
  yield { label: "From the last page to findings", figure: withRuns(each("analysisMs"), seconds) };
  yield {
    label: "The second over the first",
    figure: withRuns(shares, (share) => share.toFixed(2)),
    goal: "under 0.25",
    isMet: median(shares) < 0.25,
  };
}
