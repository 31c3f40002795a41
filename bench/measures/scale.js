// A million small pages from the crawl to its deletion, and what a page costs there beside a crawl of 10,000.
import { setTimeout as sleep } from "node:timers/promises";
import { checkStored, NO_CAP } from "../rig/andante.js";
import { workerdCpuMs } from "../rig/cpu.js";
import { median, megabytes, repeat, whole } from "../rig/figures.js";
import { watchHeap, withInspector } from "../rig/inspector.js";
import { shop, smallPage } from "../rig/shop.js";
import { now, openSite } from "../rig/site.js";

const GOAL_GROWTH = 1.3;
const GOAL_HEAP_BYTES = 96e6;
const POLL_MS = 1000;
// Each reading of the heap forces a collection, which costs time. Fetching is the same all through, so it needs few.
const HEAP_MS = { Fetching: 30_000, Analysing: 2000, Listing: 100, Exporting: 2000, Deleting: 5000 };
const PROGRESS_MS = 60_000;
const LISTS = ["summary", "causes", "findings", "urls?sort=-page_rank", "urls?search=instrument+9999", "structure"];

/** Reads every part of urls.csv, and counts its rows. */
async function countExportedUrls({ url, token }, id) {
  let rows = 0;
  for (let part = 1; ; part++) {
    const headers = { authorization: `Bearer ${token}` };
    const reply = await fetch(`${url}/v1/crawls/${id}/export/urls-${part}.csv`, { headers });
    if (reply.status === 404) return rows;
    if (!reply.ok) throw new Error(`The export answered ${reply.status}: ${await reply.text()}`);
    // Less the line of headings.
    rows += (await reply.text()).trimEnd().split("\n").length - 1;
  }
}

async function crawlUseAndDelete(andante, send, size) {
  const phases = new Map();
  async function phase(name, work) {
    const [startedAt, cpuBefore] = [now(), workerdCpuMs(andante)];
    const heapBytes = Math.max(...(await watchHeap(send, work(), HEAP_MS[name])));
    const cost = { ms: now() - startedAt, cpuMs: workerdCpuMs(andante) - cpuBefore, heapBytes };
    phases.set(name, cost);
    console.error(`    ${name} ${whole(size)} pages: ${describe(cost)}`);
  }

  const site = await openSite(shop(size, smallPage));
  const empty = await andante.call("GET", "/bench/bytes");
  const { id } = await andante.begin({ url: site.startUrl, rate: NO_CAP, concurrency: 16, max_pages: size });
  const get = (part) =>
    andante.call("GET", `/v1/crawls/${id}${part}`).catch(() => andante.call("GET", `/v1/crawls/${id}${part}`));
  const weigh = () => andante.call("GET", `/bench/bytes?crawl=${id}`);
  const progress = setInterval(
    () => console.error(`    ${whole(site.hits.length)} requests, ${whole(workerdCpuMs(andante) / 1000)} s of CPU`),
    PROGRESS_MS,
  ).unref();

  await phase("Fetching", async () => {
    while ((await get("")).phase === "crawling") await sleep(POLL_MS);
  });
  site.close();
  await phase("Analysing", async () => {
    const { coverage, error } = await andante.untilEnded(id);
    if (error) throw new Error(error.message);
    checkStored("Andante", coverage.pages_audited, size);
  });
  const full = await weigh();
  const bytes = full.d1 - empty.d1 + full.object;
  console.error(`    Stored: ${megabytes(bytes)}`);
  await phase("Listing", async () => {
    for (const list of LISTS) await get(`/${list}`);
  });
  await phase("Exporting", async () => checkStored("The export", await countExportedUrls(andante, id), size));
  await phase("Deleting", async () => {
    await andante.call("DELETE", `/v1/crawls/${id}`);
    while (!(await weigh().catch(weigh)).isGone) await sleep(POLL_MS);
  });
  clearInterval(progress);
  return { phases, bytes };
}

const describe = ({ ms, cpuMs, heapBytes }) =>
  `${whole(ms / 1000)} s, ${whole(cpuMs / 1000)} s of CPU, heap ${megabytes(heapBytes)}`;

const milliseconds = (ms) => `${ms.toFixed(2)} ms`;
const untilFindings = (cost) => (run) => run.phases.get("Fetching")[cost] + run.phases.get("Analysing")[cost];

const COSTS = [
  { name: "Time", of: untilFindings("ms"), show: milliseconds },
  // Other work on the machine sways this far less than it does the time.
  { name: "CPU time", of: untilFindings("cpuMs"), show: milliseconds },
  { name: "Stored bytes", of: (run) => run.bytes, show: whole },
];

export async function* measure(plan) {
  const [small, large] = [plan.pages(10_000), plan.pages(1_000_000)];
  const runAt = (size) =>
    withInspector((andante, send) => crawlUseAndDelete(andante, send, size), { entry: "weighed.js" });
  const smallRuns = await repeat(plan.rounds, () => runAt(small));
  const largeRun = await runAt(large);
  for (const [name, cost] of largeRun.phases) {
    const isMet = cost.heapBytes < GOAL_HEAP_BYTES;
    yield { label: `${name} ${whole(large)} pages`, figure: describe(cost), goal: "heap under 96 MB", isMet };
  }
  for (const { name, of, show } of COSTS) {
    const [before, after] = [median(smallRuns.map(of)) / small, of(largeRun) / large];
    yield {
      label: `${name} for each page, at ${whole(large)} over ${whole(small)}`,
      figure: `${(after / before).toFixed(2)} (${show(after)} over ${show(before)})`,
      goal: `at most ${GOAL_GROWTH}`,
      isMet: after / before <= GOAL_GROWTH,
    };
  }
}
