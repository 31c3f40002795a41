import { jsonArrays, writeBatch } from "../../platform/d1";

export interface StepKey {
  crawlId: string;
  generation: number;
  step: number;
}

/** A step ends when it has used either. Both are counts, not time, so a step that runs twice ends at the same place. */
export interface Budget {
  calls: number;
  /** In characters read or written, or computing that takes as long. */
  work: number;
}

/** True while the step that `?1`, `?2` and `?3` name is the next to be taken, and its crawl still wants it. */
export const IS_CURRENT = `EXISTS (
  SELECT 1 FROM analyses a JOIN crawls c ON c.id = a.crawl_id
  WHERE a.crawl_id = ?1 AND a.generation = ?2 AND a.step = ?3 AND c.generation = ?2 AND c.deleted_at IS NULL)`;

const MAX_BATCH_CHARS = 2_000_000;
const ROW_COST = 50;

/** One step's way to D1. It meters the work, gathers writes into few batches, and lets no late step write. */
export class StepStore {
  private calls = 0;
  private work = 0;
  private queued: D1PreparedStatement[] = [];
  private queuedChars = 0;

  constructor(
    readonly db: D1Database,
    readonly key: StepKey,
  ) {}

  hasSpent(budget: Budget): boolean {
    return this.calls >= budget.calls || this.work >= budget.work;
  }

  spend(work: number): void {
    this.work += work;
  }

  /** `?1` is the crawl's id. */
  async read<Row extends object>(sql: string, ...values: unknown[]): Promise<Row[]> {
    this.calls++;
    const { results } = await this.db
      .prepare(sql)
      .bind(this.key.crawlId, ...values)
      .all<Row>();
    for (const row of results) {
      this.work += ROW_COST;
      for (const value of Object.values(row)) if (typeof value === "string") this.work += value.length;
    }
    return results;
  }

  /** `?1` to `?3` are the step's key. */
  statement(sql: string, ...values: unknown[]): D1PreparedStatement {
    const { crawlId, generation, step } = this.key;
    return this.db.prepare(sql).bind(crawlId, generation, step, ...values);
  }

  /** `sql` expands the rows from `?4`, and ends in a WHERE clause. They are stored by the end of the step. */
  async write(sql: string, rows: Iterable<unknown>): Promise<void> {
    for (const array of jsonArrays(rows)) {
      this.queued.push(this.statement(`${sql} AND ${IS_CURRENT}`, array));
      this.queuedChars += array.length;
      this.work += array.length;
      if (this.queuedChars >= MAX_BATCH_CHARS) await this.commit([]);
    }
  }

  /** Sends what is queued and then `statements`, as one transaction. Returns the rows of the last. */
  async commit<Row>(statements: D1PreparedStatement[]): Promise<Row[]> {
    const batch = [...this.queued, ...statements];
    this.queued = [];
    this.queuedChars = 0;
    this.calls++;
    return (await writeBatch<Row>(this.db, batch)).at(-1)?.results ?? [];
  }
}
