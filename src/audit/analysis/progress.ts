import { writeBatch } from "../../platform/d1";
import type { AnalyseJob } from "../../platform/jobs";
import type { Summary } from "../summary";
import type { Cursor } from "./cursor";
import { IS_CURRENT, type StepStore } from "./store";

// Shorter than the Crawl object's wait before it revives an analysis, so that a dead step's claim has lapsed by then.
const CLAIM_MS = 25_000;

export interface Progress {
  step: number;
  claimed_by: string | null;
  /** Null at the end, and `FRESH` before the first step. */
  cursor: string | null;
  view: string;
  last_id: number | null;
}

export const FRESH = "";

/** Begins the analysis if need be, and tries to claim the step. Null if the crawl is gone or has another generation. */
export async function claimStep(db: D1Database, job: AnalyseJob, claimant: string): Promise<Progress | null> {
  const now = Date.now();
  const isWanted = "crawls.id = ?1 AND crawls.generation = ?2 AND deleted_at IS NULL";
  const bind = (sql: string, ...values: unknown[]) => db.prepare(sql).bind(job.crawlId, job.generation, ...values);
  const results = await writeBatch<Progress>(db, [
    bind(
      `INSERT INTO analyses (crawl_id, generation, step, cursor) SELECT ?1, ?2, 0, ?3 FROM crawls WHERE ${isWanted}
       ON CONFLICT DO UPDATE SET generation = ?2, step = 0, cursor = ?3, claimed_until = 0 WHERE generation < ?2`,
      FRESH,
    ),
    bind(
      `UPDATE analyses SET claimed_by = ?3, claimed_until = ?4 + ${CLAIM_MS}
       WHERE crawl_id = ?1 AND generation = ?2 AND cursor IS NOT NULL AND step = ifnull(?5, step) AND claimed_until <= ?4
         AND EXISTS (SELECT 1 FROM crawls WHERE ${isWanted})`,
      ...[claimant, now, job.step ?? null],
    ),
    bind(
      `SELECT step, claimed_by, cursor, view, (SELECT max(id) FROM urls WHERE crawl_id = ?1) AS last_id
       FROM analyses JOIN crawls ON ${isWanted} WHERE crawl_id = ?1 AND analyses.generation = ?2`,
    ),
  ]);
  return results.at(-1)?.results[0] ?? null;
}

/** Lets a step that has failed be tried again at once. */
export async function releaseClaim(db: D1Database, crawlId: string, claimant: string): Promise<void> {
  await db
    .prepare("UPDATE analyses SET claimed_until = 0 WHERE crawl_id = ? AND claimed_by = ?")
    .bind(crawlId, claimant)
    .run();
}

/** Makes this generation's findings the ones that users read. */
export function publish(store: StepStore, { counts, ...summary }: Summary): D1PreparedStatement {
  return store.statement(
    `UPDATE analyses SET ready_generation = ?2, errors = ?4, warnings = ?5, notices = ?6, summary = ?7
     WHERE crawl_id = ?1 AND ${IS_CURRENT}`,
    ...[counts.error, counts.warning, counts.notice, JSON.stringify(summary)],
  );
}

/**
 * Commits the step together with `statements`; a null cursor ends the analysis. Of all who worked on the step, this is
 * true for one alone, even if its write had to be repeated.
 */
export async function advance(
  store: StepStore,
  statements: D1PreparedStatement[],
  cursor: Cursor | null,
  claimant: string,
): Promise<boolean> {
  const won = await store.commit([
    ...statements,
    store.statement(
      `UPDATE analyses SET step = ?3 + 1, cursor = ?4, advanced_by = ?5, claimed_until = 0
       WHERE crawl_id = ?1 AND ${IS_CURRENT}`,
      cursor && JSON.stringify(cursor),
      claimant,
    ),
    store.statement(
      "SELECT 1 FROM analyses WHERE crawl_id = ?1 AND generation = ?2 AND step = ?3 + 1 AND advanced_by = ?4",
      claimant,
    ),
  ]);
  return won.length > 0;
}
