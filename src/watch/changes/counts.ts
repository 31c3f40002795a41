import { z } from "zod";
import { type FindingChange, type FindingKey, findingChangeReader } from "./findings";
import { getPair, type Pair } from "./pair";
import { MAX_STRETCHES } from "./stretch";
import { readUrlChanges } from "./urls";

export const changeCountsView = z
  .object({
    since: z.string(),
    urls: z.object({ added: z.int(), removed: z.int(), changed: z.int(), not_rechecked: z.int() }),
    findings: z.object({ new: z.int(), fixed: z.int(), not_rechecked: z.int() }),
    new_by_severity: z
      .object({ error: z.int(), warning: z.int(), notice: z.int() })
      .describe("The new findings that are certain"),
    complete: z.boolean().describe("If false, the crawls were too large to count in one call, and these are minimums"),
  })
  .meta({ id: "ChangeCounts" });

export type ChangeCounts = z.output<typeof changeCountsView>;

/** A count that can be stored, and taken up again. */
export interface Counting {
  counts: ChangeCounts;
  /** The first of the new findings that are certain, which are the gravest. */
  examples: Pick<FindingChange, "rule" | "severity" | "url">[];
  nextUrl: string | null;
  nextFinding: FindingKey | null;
}

const MAX_EXAMPLES = 5;

export const startCounting = (since: string): Counting => ({
  counts: {
    since,
    urls: { added: 0, removed: 0, changed: 0, not_rechecked: 0 },
    findings: { new: 0, fixed: 0, not_rechecked: 0 },
    new_by_severity: { error: 0, warning: 0, notice: 0 },
    complete: false,
  },
  examples: [],
  nextUrl: "",
  nextFinding: ["", ""],
});

/** Adds up to so many stretches of URLs, and as many of findings. */
export async function countOn(db: D1Database, pair: Pair, counting: Counting, stretches: number): Promise<void> {
  const { counts, examples } = counting;
  for (let count = 0; count < stretches && counting.nextUrl !== null; count++) {
    const { items, next } = await readUrlChanges(db, pair, counting.nextUrl);
    for (const { change } of items) counts.urls[change]++;
    counting.nextUrl = next;
  }
  const readFindingChanges = await findingChangeReader(db, pair);
  for (let count = 0; count < stretches && counting.nextFinding !== null; count++) {
    const { items, next } = await readFindingChanges(counting.nextFinding);
    for (const { change, certain, rule, severity, url } of items) {
      counts.findings[change]++;
      if (change !== "new" || !certain) continue;
      counts.new_by_severity[severity]++;
      if (examples.length < MAX_EXAMPLES) examples.push({ rule, severity, url });
    }
    counting.nextFinding = next;
  }
  counts.complete = counting.nextUrl === null && counting.nextFinding === null;
}

/** A run of a schedule has stored its counts against its baseline. They hold until either crawl is resumed. */
async function findStored(db: D1Database, { earlier, later }: Pair): Promise<ChangeCounts | null> {
  const stored = await db
    .prepare(
      `SELECT result -> 'changes' AS changes FROM schedule_runs
       WHERE crawl_id = ?1 AND result ->> '$.changes.since' = ?2 AND result ->> 'counted_at' >= max(?3, ?4)`,
    )
    .bind(later.id, earlier.id, later.ended_at, earlier.ended_at)
    .first<string>("changes");
  return JSON.parse(stored ?? "null");
}

export async function countChanges(env: Env, crawlId: string, since?: string): Promise<ChangeCounts> {
  const pair = await getPair(env, crawlId, since);
  const stored = await findStored(env.DB, pair);
  if (stored) return stored;
  const counting = startCounting(pair.earlier.id);
  await countOn(env.DB, pair, counting, MAX_STRETCHES);
  return counting.counts;
}
