import { deleteCrawl } from "../../crawl/control";
import { DELETE_STEP_ROWS, writeBatch } from "../../platform/d1";
import type { Schedule } from "../schedule";

/** A row of `schedule_runs` whose crawl the user, or `keep`, has deleted. */
export const HAS_LOST_CRAWL =
  "start_key IS NULL AND NOT EXISTS (SELECT 1 FROM crawls WHERE id = crawl_id AND deleted_at IS NULL)";

// A run that is still open neither counts nor goes, unless it has been reported and waits only for this.
const SURPLUS = `
  WITH runs AS MATERIALIZED (
    SELECT crawls.id, run.created_at, view ->> '$.coverage.complete' AS is_complete,
      view ->> '$.coverage.pages_audited' > 0 AS has_pages
    FROM schedule_runs run CROSS JOIN crawls ON crawls.id = run.crawl_id
    WHERE run.schedule_id = ?1 AND deleted_at IS NULL AND claimed_at IS NULL AND state != 'running'
      AND run.generation = crawls.generation)
  SELECT id FROM (SELECT * FROM runs ORDER BY created_at DESC LIMIT -1 OFFSET ?2)
  WHERE id != (SELECT id FROM runs ORDER BY is_complete DESC, is_complete OR has_pages DESC, created_at DESC LIMIT 1)
  ORDER BY created_at LIMIT 1`;

/** Deletes the oldest run past `keep`, but never the next run's baseline. True when there was none to delete. */
export async function removeOldRuns(env: Env, { id, keep }: Schedule): Promise<boolean> {
  const surplus = await env.DB.prepare(SURPLUS).bind(id, keep).first<string>("id");
  if (surplus !== null) await deleteCrawl(env, surplus);
  const forget = `DELETE FROM schedule_runs WHERE schedule_id = ? AND ${HAS_LOST_CRAWL}`;
  await writeBatch(env.DB, [env.DB.prepare(forget).bind(id)]);
  return surplus === null;
}

const KEYS = { seen_pages: "url", schedule_runs: "crawl_id", webhook_messages: "id" };

/** Statements that remove some of a deleted schedule's rows, and its own once those are gone. */
export function removalStatements(db: D1Database, id: string): D1PreparedStatement[] {
  const deletions = Object.entries(KEYS).map(
    ([table, key]) => `DELETE FROM ${table} WHERE schedule_id = ?1
      AND ${key} IN (SELECT ${key} FROM ${table} WHERE schedule_id = ?1 LIMIT ${DELETE_STEP_ROWS})`,
  );
  const leftovers = Object.keys(KEYS).map((table) => `EXISTS (SELECT 1 FROM ${table} WHERE schedule_id = ?1)`);
  const last = `DELETE FROM schedules WHERE id = ?1 AND NOT (${leftovers.join(" OR ")})`;
  return [...deletions, last].map((sql) => db.prepare(sql).bind(id));
}
