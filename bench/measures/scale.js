// What a page costs in time and bytes in a crawl ten times as large, analysis included. The large one runs once.
import { median, whole } from "../rig/figures.js";
import { shopCrawls } from "../rig/shop-crawl.js";

const milliseconds = (ms) => `${ms.toFixed(2)} ms`;

const COSTS = [
  { name: "Time", of: (run) => run.crawlMs + run.analysisMs, show: milliseconds },
  // Other work on the machine sways this far less than it does the time.
  { name: "CPU time", of: (run) => run.cpuMs, show: milliseconds },
  { name: "Stored bytes", of: (run) => run.bytes, show: whole },
];

export async function* measure(plan) {
  const [small, large] = [plan.pages(10_000), plan.pages(100_000)];
  const smallRuns = await shopCrawls(small, plan.rounds);
  const [largeRun] = await shopCrawls(large, 1);
  yield { label: `Fetching ${whole(large)} pages`, figure: `${whole(largeRun.crawlMs / 1000)} s` };
  yield { label: "Analysing them", figure: `${whole(largeRun.analysisMs / 1000)} s` };
  for (const { name, of, show } of COSTS) {
    const [before, after] = [median(smallRuns.map(of)) / small, of(largeRun) / large];
    yield {
      label: `${name} for each page, at ${whole(large)} over ${whole(small)}`,
      figure: `${(after / before).toFixed(2)} (${show(after)} over ${show(before)})`,
      goal: "at most 1.2",
      isMet: after / before <= 1.2,
    };
  }
}
