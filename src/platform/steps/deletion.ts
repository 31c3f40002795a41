import { writeBatch } from "../d1";
import type { Budget } from "./budget";

/** D1 runs one query at a time, so a long deletion would stall every crawl. */
const ROWS_PER_CALL = 1000;

export interface Deletion {
  /** A table and its WHERE clause, which an index should serve. */
  from: string;
  values: unknown[];
  /** Fewer than the default, for a table of large rows. */
  rowsPerCall?: number;
}

/**
 * Empties each of `deletions` in turn, so the row that owns the others belongs last. True when nothing is left, and
 * false when the budget is spent. It always deletes something, and needs no claim, since it is safe to repeat.
 */
export async function deleteSome(db: D1Database, deletions: Deletion[], budget: Budget): Promise<boolean> {
  // The tables are asked what is left, because a write that was repeated reports no changes.
  const probes = deletions.map(({ from, values }) => db.prepare(`SELECT 1 FROM ${from} LIMIT 1`).bind(...values));
  const firstLeftAfter = async (statements: D1PreparedStatement[]) => {
    budget.spend({ calls: 1 });
    const answers = (await writeBatch(db, [...statements, ...probes])).slice(statements.length);
    return deletions[answers.findIndex(({ results }) => results.length > 0)];
  };

  let current = await firstLeftAfter([]);
  while (current) {
    const { from, values, rowsPerCall = ROWS_PER_CALL } = current;
    const rows = Math.ceil(rowsPerCall * budget.share);
    const next = await firstLeftAfter([db.prepare(`DELETE FROM ${from} LIMIT ${rows}`).bind(...values)]);
    // Only a table that one call could not empty ends the step, so a small deletion takes one job.
    if (next === current && budget.isSpent) return false;
    current = next;
    // Locally D1 shares the Worker's thread, and calls back to back would keep every crawl's permits waiting.
    await scheduler.wait(0);
  }
  return true;
}
