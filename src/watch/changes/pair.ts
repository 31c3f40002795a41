import { findCrawlRecord, getCrawlRecord } from "../../crawl/crawls";
import type { CrawlView } from "../../crawl/view";
import { invalidField, Problem } from "../../platform/problem";

/** Two crawls that have ended. */
export interface Pair {
  earlier: CrawlView;
  later: CrawlView;
}

// More than a schedule can keep.
const MAX_CRAWLS_EXAMINED = 200;

/**
 * What a crawl is compared with by default: the last complete crawl of the same URL before it, or else the last that
 * read any page. A run of a schedule is compared with runs of that schedule only.
 */
export async function findBaseline(env: Env, { id, url, schedule_id, created_at }: CrawlView) {
  const baselineId = await env.DB.prepare(
    `SELECT id FROM (
       SELECT id, created_at, state, view FROM crawls
       WHERE ${schedule_id ? "schedule_id" : "host"} = ?1 AND (created_at, id) < (?2, ?3) AND deleted_at IS NULL
       ORDER BY created_at DESC, id DESC LIMIT ${MAX_CRAWLS_EXAMINED})
     WHERE state != 'running' AND view ->> 'url' = ?4
       AND (view ->> '$.coverage.complete' OR view ->> '$.coverage.pages_audited' > 0)
     ORDER BY view ->> '$.coverage.complete' DESC, created_at DESC LIMIT 1`,
  )
    .bind(schedule_id ?? new URL(url).host, Date.parse(created_at), id, url)
    .first<string>("id");
  return baselineId === null ? null : ((await findCrawlRecord(env, baselineId))?.view ?? null);
}

function requireEnded(crawl: CrawlView): CrawlView {
  if (crawl.state !== "running") return crawl;
  throw new Problem(409, "still_running", `The crawl "${crawl.id}" is still running. Compare it once it has ended.`);
}

export async function getPair(env: Env, crawlId: string, since: string | undefined): Promise<Pair> {
  const later = requireEnded((await getCrawlRecord(env, crawlId)).view);
  const earlier = since === undefined ? await findBaseline(env, later) : (await getCrawlRecord(env, since)).view;
  if (!earlier) throw invalidField("since", `there is no earlier crawl of ${later.url}. Name one to compare with.`);
  return { earlier: requireEnded(earlier), later };
}
