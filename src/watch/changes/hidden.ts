// A page or sitemap that robots.txt has come to forbid hides those that were found through it. Their absence says nothing.
import type { CrawlView } from "../../crawl/view";
import { jsonArrays } from "../../platform/d1";
import { STRETCH_ROWS } from "./stretch";

const MAX_STEPS = 5 * STRETCH_ROWS;

const inSitemaps = (crawl: string, field: string) =>
  `(SELECT record ->> '${field}' FROM site_files WHERE crawl_id = ${crawl} AND kind = 'sitemap' AND url = way.url)`;
const inUrls = (crawl: string, column: string) =>
  `(SELECT ${column} FROM urls WHERE crawl_id = ${crawl} AND url = way.url)`;

const OUTCOME = `coalesce(${inUrls("?2", "outcome")}, ${inSitemaps("?2", "outcome")})`;
const FOUND_ON = `iif(${OUTCOME} IS NULL, coalesce(${inUrls("?1", "found_on")}, ${inSitemaps("?1", "parent")}), NULL)`;

// From each URL back along the way that crawl ?1 came, as far as the first page or sitemap that crawl ?2 has too.
const WAYS_BACK = `
  WITH RECURSIVE way (url) AS (
    SELECT value FROM json_each(?3) UNION SELECT ${FOUND_ON} FROM way WHERE url NOT NULL LIMIT ${MAX_STEPS})
  SELECT url, ${FOUND_ON} AS found_on, ${OUTCOME} AS outcome FROM way WHERE url NOT NULL`;

const BLOCKED_SITEMAP =
  "SELECT 1 FROM site_files WHERE crawl_id = ? AND kind = 'sitemap' AND record ->> 'outcome' = 'robots_blocked' LIMIT 1";

interface Step {
  url: string;
  found_on: string | null;
  outcome: string | null;
}

/** Of a stretch of URLs that `later` lacks, those whose way from the start it was forbidden to take. */
export async function findHidden(db: D1Database, earlierId: string, later: CrawlView, absent: string[]) {
  const hidden = new Set<string>();
  if (absent.length === 0) return hidden;
  if (later.counts.robots_blocked === 0 && !(await db.prepare(BLOCKED_SITEMAP).bind(later.id).first())) return hidden;
  for (const array of jsonArrays(absent)) {
    const { results } = await db.prepare(WAYS_BACK).bind(earlierId, later.id, array).all<Step>();
    const foundThrough = new Map(results.map(({ url }): [string, Step[]] => [url, []]));
    for (const step of results) if (step.found_on) foundThrough.get(step.found_on)?.push(step);
    // A way that is too long to follow to its end may be blocked too.
    const behind = new Set(
      results.filter(
        ({ outcome, found_on }) => outcome === "robots_blocked" || (found_on && !foundThrough.has(found_on)),
      ),
    );
    for (const { url } of behind) {
      hidden.add(url);
      for (const step of foundThrough.get(url) ?? []) behind.add(step);
    }
  }
  return hidden;
}
