// Takes an analysis through its stages, in as many steps as the site needs. See "The analysis" in docs/architecture.md.

import type { CrawlView } from "../../contract/crawls";
import { findCrawlRecord } from "../../crawl/crawls";
import { hashText } from "../../parse/hash";
import { type AnalyseJob, sendJobs } from "../../platform/jobs";
import { runSteps } from "../../platform/steps";
import type { Budget, Limits } from "../../platform/steps/budget";
import type { Claim } from "../../platform/steps/claim";
import {
  type AnalysisProgress,
  abandonAnalysis,
  advance,
  FRESH,
  openProgress,
  restart,
  stalledAnalyses,
  sweep,
} from "../../results/analysis/progress";
import { Scratch } from "../../results/analysis/scratch";
import { StepResults } from "../../results/analysis/step-results";
import { databaseNamed, databaseNames } from "../../results/databases";
import { type Results, resultsOf } from "../../results/store";
import { RULES } from "../rules";
import { RULES_VERSION } from "../rules/rule";
import { type Cursor, cursorShape, SWEEP } from "./cursor";
import { publishAnalysis } from "./findings/summary";
import { bucketBytes, saveBuckets } from "./memory/buckets";
import { closeColumns, columnBytes, saveColumns } from "./memory/columns";
import type { Run } from "./run";
import { STAGES } from "./stages";

// A job has 30 s. The rest of them is for the piece of work that began last, and for saving.
const LIMITS: Limits = { calls: 300, bytes: 100_000_000, ms: 8000 };
// Shorter than the Crawl object's wait before it revives an analysis, so that a dead step's claim has lapsed by then.
const LEASE_MS = 25_000;
const MAX_ATTEMPTS = 5;
const MAX_BUCKET_BYTES = 12_000_000;
// Past this a new stage begins a new step, so that the columns of the last are not held beside its own.
const MAX_CARRIED_COLUMN_BYTES = 16_000_000;

const STAGE_NAMES = [...STAGES.map(({ name }) => name), SWEEP];
const PLAN = `${RULES_VERSION}-${hashText([...STAGE_NAMES, ...RULES.map(({ id }) => id)].join())}`;

/** An analysis that another release began starts again, unless it has only its scratch left to remove. */
function openCursor({ cursor, step, lastUrlId }: AnalysisProgress): Cursor {
  const stored = cursor && cursor !== FRESH ? cursorShape.parse(cursor) : null;
  if (stored?.plan === PLAN || stored?.stage === SWEEP) return stored;
  const [stage = SWEEP] = STAGE_NAMES;
  return { plan: PLAN, stage, position: 0, firstStep: step + 1, idCount: (lastUrlId ?? 0) + 1, remembered: {} };
}

/** Takes the stages as far as the budget and memory allow, and always some way. */
async function runStages(run: Run, budget: Budget): Promise<void> {
  const { cursor } = run;
  for (const stage of STAGES.slice(STAGE_NAMES.indexOf(cursor.stage))) {
    for (let position: number | null = cursor.position; position !== null; ) {
      position = await stage.run(run, position);
      cursor.position = position ?? 0;
      if (position === null) cursor.stage = STAGE_NAMES[STAGES.indexOf(stage) + 1] ?? SWEEP;
      // Lets the isolate's other requests be answered, and lets the clock move.
      await scheduler.wait(0);
      if (budget.isSpent || bucketBytes(run) > MAX_BUCKET_BYTES) return;
    }
    if (columnBytes(run) > MAX_CARRIED_COLUMN_BYTES) return;
  }
}

/** Returns whether the analysis has ended, or null if it is no longer wanted. */
async function takeStep(env: Env, view: CrawlView, generation: number, claim: Claim): Promise<boolean | null> {
  const stored = resultsOf(env, view);
  const progress = await openProgress(stored, generation);
  if (!progress || progress.cursor === null) return progress && true;

  const results = new StepResults(stored, claim);
  const cursor = openCursor(progress);
  const key = { generation, firstStep: cursor.firstStep, step: progress.step + 1 };
  if (cursor.stage === SWEEP) {
    const isSwept = await sweep(results, key, progress.findingsGeneration, claim.budget);
    if (isSwept) await results.commit([advance(results, key.step, null)]);
    return isSwept;
  }

  const scratch = new Scratch(results, key);
  if (claim.attempts > 1) await scratch.dropEarlierAttempts();
  const run = { env, view, cursor, results, scratch, generation: progress.findingsGeneration };
  await runStages(run, claim.budget);

  const isJudged = cursor.stage === SWEEP;
  if (!isJudged) await saveBuckets(run);
  const statements = isJudged ? [publishAnalysis(run)] : await saveColumns(run);
  closeColumns(run);
  // A crawl's very first step has left nothing to sweep.
  const hasEnded = isJudged && key.step === 1;
  await results.commit([...statements, advance(results, key.step, hasEnded ? null : cursorShape.stringify(cursor))]);
  return hasEnded;
}

async function giveUp(results: Results, claim: Claim): Promise<"done"> {
  console.error(`Analysing the crawl ${results.crawlId} again keeps failing. Its earlier audit stands.`);
  await claim.commit([abandonAnalysis(results)]);
  return "done";
}

/** Does one job's share of a crawl's analysis, and sends the next job. "done" means that its findings can be read. */
export async function analyseStep(env: Env, job: AnalyseJob, limits = LIMITS): Promise<"more" | "done"> {
  const crawl = await findCrawlRecord(env, job.crawlId);
  if (crawl?.generation !== job.generation) return "more";
  let hasEnded: boolean | null = false;
  const isOver = await runSteps(env, {
    job,
    id: job.crawlId,
    db: resultsOf(env, crawl.view).db,
    limits,
    leaseMs: LEASE_MS,
    async step(claim) {
      hasEnded = await takeStep(env, crawl.view, job.generation, claim);
      return hasEnded === false ? "more" : "done";
    },
    // The Crawl object gives up on the analysis that ends a crawl, and fails the crawl with that reason.
    giveUp:
      crawl.view.state === "running"
        ? undefined
        : { after: MAX_ATTEMPTS, step: (claim) => giveUp(resultsOf(env, crawl.view), claim) },
  });
  return isOver && hasEnded ? "done" : "more";
}

/** Judges a crawl's stored pages again, after something that rules read has changed. Its audit is updated in place. */
export async function analyseAgain(env: Env, crawlId: string): Promise<void> {
  const crawl = await findCrawlRecord(env, crawlId);
  // One that is still fetching will be analysed when it ends.
  if (!crawl || crawl.view.phase === "crawling") return;
  await restart(resultsOf(env, crawl.view));
  await sendJobs(env, [{ kind: "analyse", crawlId, generation: crawl.generation }]);
}

/** The Crawl object revives the analysis that ends its crawl. This is for the later ones. */
export async function reviveAnalyses(env: Env): Promise<void> {
  for (const name of databaseNames(env)) {
    for (const crawlId of await stalledAnalyses(databaseNamed(env, name), Date.now())) {
      const crawl = await findCrawlRecord(env, crawlId);
      if (crawl) await sendJobs(env, [{ kind: "analyse", crawlId, generation: crawl.generation }]);
    }
  }
}
