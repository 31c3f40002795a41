import { DELETE_STEP_ROWS, writeBatch } from "../platform/d1";

// These rows are up to a few hundred kilobytes each.
const LARGE_ROWS_PER_CALL = 100;
const CALLS_PER_STEP = 10;

const deleteByRowid = (table: string, generations: string) =>
  `DELETE FROM ${table} WHERE rowid IN (
     SELECT rowid FROM ${table} WHERE crawl_id = ?1 AND generation ${generations} LIMIT ${LARGE_ROWS_PER_CALL})`;

const DELETIONS = [
  `DELETE FROM findings WHERE (crawl_id, generation, rule, url) IN (
     SELECT crawl_id, generation, rule, url FROM findings
     WHERE crawl_id = ?1 AND generation < ?2 LIMIT ${DELETE_STEP_ROWS})`,
  deleteByRowid("link_sources", "< ?2"),
  deleteByRowid("analysis_scratch", "<= ?2"),
];

/** Removes some of what generations before this one stored, and of the scratch of all. True when nothing is left. */
export async function sweepStep(db: D1Database, key: { crawlId: string; generation: number }): Promise<boolean> {
  for (let call = 0; call < CALLS_PER_STEP; call++) {
    const statements = DELETIONS.map((sql) => db.prepare(sql).bind(key.crawlId, key.generation));
    if ((await writeBatch(db, statements)).every(({ meta }) => meta.changes === 0)) return true;
  }
  return false;
}

/** Removes some of the audit of a crawl that is marked as deleted. True when nothing is left. */
export async function deleteAuditStep(env: Env, crawlId: string): Promise<boolean> {
  if (!(await sweepStep(env.DB, { crawlId, generation: Number.MAX_SAFE_INTEGER }))) return false;
  await writeBatch(env.DB, [env.DB.prepare("DELETE FROM analyses WHERE crawl_id = ?").bind(crawlId)]);
  return true;
}
