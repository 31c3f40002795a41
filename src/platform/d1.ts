import { retrying } from "./retry";

/** One transaction. It may run twice, so its statements are upserts, never increments. */
export function writeBatch<Row = unknown>(db: D1Database, statements: D1PreparedStatement[]) {
  return statements.length > 0 ? retrying(() => db.batch<Row>(statements)) : Promise.resolve([]);
}

// D1 takes 2 MB in one value. A character can take three bytes, and half the limit is kept as margin.
const MAX_ARRAY_CHARS = 300_000;

/** Packs rows into as few JSON arrays as D1 will bind, each to be expanded by `json_each(?)`. */
export function jsonArrays(rows: Iterable<unknown>): string[] {
  const arrays: string[] = [];
  let parts: string[] = [];
  let chars = 0;
  for (const row of rows) {
    const part = JSON.stringify(row);
    if (parts.length > 0 && chars + part.length > MAX_ARRAY_CHARS) {
      arrays.push(`[${parts.join()}]`);
      parts = [];
      chars = 0;
    }
    parts.push(part);
    chars += part.length + 1;
  }
  if (parts.length > 0) arrays.push(`[${parts.join()}]`);
  return arrays;
}

/**
 * In place of `json_each(parameter)`, for rows with many columns. SQLite writes a row out as text for each mention of
 * `value`. This subquery mentions it once, and its OFFSET keeps SQLite from merging it into the query around it.
 */
export const wideRows = (parameter: string) => `(SELECT value FROM json_each(${parameter}) LIMIT -1 OFFSET 0)`;
