import type { Cursor, RuleTally } from "./analysis/cursor";
import { RULES } from "./rules";
import type { Severity } from "./rules/rule";
import type { SiteContext } from "./rules/site-rule";

export type SeverityCounts = Record<Severity, number>;

export interface RuleOutcome extends RuleTally {
  /** Why the rule did not run. */
  skipped?: string;
  isUncertain?: true;
}

/** What an analysis counted. It is stored once, so that no overview has to count findings. */
export interface Summary {
  counts: SeverityCounts;
  rules: Record<string, RuleOutcome>;
  depths: Cursor["depths"];
}

export function summarise(crawl: SiteContext, { tallies, depths }: Cursor): Summary {
  const summary: Summary = { counts: { error: 0, warning: 0, notice: 0 }, rules: {}, depths };
  for (const rule of RULES) {
    const tally = tallies[rule.id] ?? { judged: 0, flagged: 0, waived: 0 };
    summary.counts[rule.severity] += tally.flagged;
    summary.rules[rule.id] = {
      ...tally,
      skipped: rule.skips?.(crawl) || undefined,
      isUncertain: rule.isCertain?.(crawl) === false || undefined,
    };
  }
  return summary;
}

/** The last analysis that has ended, or null if none has. `generation` is that of its rows in `findings`. */
export async function readSummary(db: D1Database, crawlId: string) {
  const row = await db
    .prepare("SELECT ready_generation, summary FROM analyses WHERE crawl_id = ? AND ready_generation IS NOT NULL")
    .bind(crawlId)
    .first<{ ready_generation: number; summary: string }>();
  const stored: Omit<Summary, "counts"> | null = JSON.parse(row?.summary ?? "null");
  return row && stored && { ...stored, generation: row.ready_generation };
}
