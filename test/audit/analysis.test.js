// Analyses one crawl again and again, as new generations, with the queue and D1's faults in the test's hands.
import { env } from "cloudflare:workers";
import fc from "fast-check";
import { beforeAll, expect, it } from "vitest";
import { analyseStep } from "../../src/audit/analysis/step";
import { listFindings, summariseRules } from "../../src/audit/findings";
import { listLinks } from "../../src/audit/links";
import { deleteAuditStep } from "../../src/audit/removal";
import { auditSite, canonical, page, prose } from "../kit/audit.js";
import { moved, range } from "../kit/web.js";

const ONE_PIECE_A_STEP = { calls: 0, work: 0 };
const TABLES = ["analyses", "analysis_scratch", "findings", "link_sources"];

/** More URLs than one bucket holds, with a fault of each kind that is found across pages. */
function build(origin, count) {
  const leaf = (index) =>
    page(`leaf ${index}`, {
      title: `Title ${index % (count - 3)}`,
      text: `${prose(`text ${index % (count - 5)}`, 300)} ${index % 2}`,
      links: [`/p/${(index * 7 + 1) % count}`, `/p/${(index + 1) % count}`, "/#lost", index % 9 ? "/" : "/moved"],
      head: [canonical(`${origin}/gone`), `<link rel="alternate" hreflang="de" href="${origin}/">`][index % 50] ?? "",
    });
  return {
    "/": page("home", { links: ["/p/0", "/gone", ...range(count / 10).map((index) => `/p/${index * 10}`)] }),
    "/moved": moved("/p/1"),
    ...Object.fromEntries(range(count).map((index) => [`/p/${index}`, leaf(index)])),
  };
}

const rowsOf = async (sql, crawl) => (await env.DB.prepare(sql).bind(crawl.id).all()).results;
const countRows = (crawl) =>
  Promise.all(TABLES.map(async (table) => (await rowsOf(`SELECT 1 FROM ${table} WHERE crawl_id = ?`, crawl)).length));

async function resultOf(crawl) {
  return {
    findings: await rowsOf(
      "SELECT rule, url, message, certain, sources FROM findings WHERE crawl_id = ? ORDER BY 1, 2",
      crawl,
    ),
    firstPage: await listFindings(env, crawl.id, { limit: 10 }),
    rules: await summariseRules(env, crawl.id),
    links: await listLinks(env, crawl.id, { to: `${crawl.site.origin}/`, limit: 100 }),
    measures: await rowsOf("SELECT depth, inlinks, page_rank FROM urls WHERE crawl_id = ? ORDER BY id", crawl),
    rows: await countRows(crawl),
  };
}

async function nextGeneration({ id }) {
  await env.DB.prepare("UPDATE urls SET depth = NULL, inlinks = NULL, page_rank = NULL WHERE crawl_id = ?")
    .bind(id)
    .run();
  const raise = env.DB.prepare("UPDATE crawls SET generation = generation + 1 WHERE id = ? RETURNING generation");
  return { kind: "analyse", crawlId: id, generation: await raise.bind(id).first("generation") };
}

/** An environment that keeps what is sent. `onBatch(run)` stands between the analysis and each of its transactions. */
function harness(onBatch = (run) => run()) {
  const sent = [];
  const DB = { prepare: (sql) => env.DB.prepare(sql), batch: (statements) => onBatch(() => env.DB.batch(statements)) };
  const JOBS = { sendBatch: async (messages) => sent.push(...messages.map(({ body }) => body)) };
  return { sent, step: (job, budget = ONE_PIECE_A_STEP) => analyseStep({ DB, JOBS }, job, budget) };
}

async function finish({ sent, step }, job) {
  let steps = 1;
  for (let next = job; (await step(next)) === "more"; next = sent.pop()) steps++;
  return steps;
}

let small;
let calm;
beforeAll(async () => {
  small = await auditSite((origin) => build(origin, 10));
  calm = await resultOf(small);
}, 60_000);

it("analyses a small crawl in one step, and says so again when asked again", async () => {
  const crawl = await auditSite((origin) => build(origin, 10));
  const [{ step, generation }] = await rowsOf("SELECT step, generation FROM analyses WHERE crawl_id = ?", crawl);
  expect(step).toBe(1);
  const again = harness();
  expect(await again.step({ kind: "analyse", crawlId: crawl.id, generation })).toBe("done");
  expect(again.sent).toEqual([]);
});

it("gives the same result in many steps as in one, and leaves nothing else behind", async () => {
  const crawl = await auditSite((origin) => build(origin, 600), { rate: 1000, concurrency: 16 });
  const inOne = await resultOf(crawl);
  expect(inOne.rules.filter(({ flagged }) => flagged).map(({ rule }) => rule)).toEqual(
    expect.arrayContaining([
      "title_duplicate",
      "content_near_duplicate",
      "link_broken_fragment",
      "link_to_redirect",
      "canonical_to_error",
      "hreflang_no_return",
      "page_too_deep",
    ]),
  );
  expect(await finish(harness(), await nextGeneration(crawl))).toBeGreaterThan(20);
  expect(await resultOf(crawl)).toEqual(inOne);
});

it("gives the same result when messages are lost, late and doubled, and writes fail before or after their commit", async () => {
  const deliveries = fc.array(fc.constantFrom("once", "lost", "twice", "late", "revived"), {
    minLength: 40,
    maxLength: 80,
  });
  const faults = fc.array(fc.constantFrom("none", "none", "none", "before", "after", "passing"), {
    minLength: 80,
    maxLength: 160,
  });
  await fc.assert(
    fc.asyncProperty(deliveries, faults, async ([...deliveries], [...faults]) => {
      const { sent, step } = harness(async (run) => {
        const fault = faults.pop();
        if (fault === "before") throw new Error("D1 is overloaded");
        const results = await run();
        if (fault === "after") throw new Error("D1 is overloaded");
        if (fault === "passing") throw new Error("Network connection lost.");
        return results;
      });
      const start = await nextGeneration(small);
      const deliver = (job) => step(job).catch((error) => expect(error.message).toMatch(/overloaded|connection lost/));
      for (let ends = [], taken = 0; !ends.includes("done"); ) {
        const job = sent[taken] ?? start;
        taken = sent.length;
        const jobs = { lost: [], twice: [job, job], late: [sent.at(-3) ?? start, job], revived: [start, job] };
        ends = await Promise.all((jobs[deliveries.pop()] ?? [job]).map(deliver));
      }
      expect(new Set(sent.map((job) => job.step)).size).toBe(sent.length);
      expect(await resultOf(small)).toEqual(calm);
    }),
    { numRuns: 3, endOnFailure: true },
  );
});

/** Starts a step, and holds it just before it commits. */
async function stall(job) {
  const reached = Promise.withResolvers();
  const released = Promise.withResolvers();
  let batches = 0;
  const { sent, step } = harness(async (run) => {
    if (++batches === 2) {
      reached.resolve();
      await released.promise;
    }
    return run();
  });
  const ending = step(job, { calls: 1000, work: 1e9 });
  await reached.promise;
  return async () => {
    released.resolve();
    return [await ending, sent];
  };
}

it("keeps the last findings readable, and lets a step that outlived its claim change nothing", async () => {
  const job = await nextGeneration(small);
  const release = await stall(job);
  expect(await listFindings(env, small.id, { limit: 10 })).toEqual(calm.firstPage);
  await env.DB.prepare("UPDATE analyses SET claimed_until = 0").run();
  await finish(harness(), job);
  expect(await release()).toEqual(["more", []]);
  expect(await resultOf(small)).toEqual(calm);
});

it("does nothing for a generation that has passed", async () => {
  const old = await nextGeneration(small);
  const release = await stall(old);
  await finish(harness(), await nextGeneration(small));
  expect(await release()).toEqual(["more", []]);
  const late = harness();
  expect([await late.step(old), late.sent]).toEqual(["more", []]);
  expect(await resultOf(small)).toEqual(calm);
});

it("leaves no row of a crawl that is deleted during its analysis", async () => {
  const crawl = await auditSite((origin) => build(origin, 10));
  const job = await nextGeneration(crawl);
  const { step } = harness();
  for (const _ of range(6)) await step(job);
  expect(await countRows(crawl)).not.toContain(0);
  const release = await stall(job);
  await env.DB.prepare("UPDATE crawls SET deleted_at = 1 WHERE id = ?").bind(crawl.id).run();
  expect(await deleteAuditStep(env, crawl.id)).toBe(true);
  await release();
  await step(job);
  expect(await countRows(crawl)).toEqual([0, 0, 0, 0]);
});
