import { PAGE_RULES } from "../rules/page";
import { SITE_RULES } from "../rules/site";
import { FLAG, has } from "./flags";
import { type Row, readRows } from "./rows";
import type { Run, Stage } from "./run";
import { toSitePages } from "./site-pages";
import { BUCKET_IDS, bucketOf } from "./spools";

/** Deeper pages are counted together, at this depth. */
const MAX_DEPTH_COUNTED = 50;
const JUDGING_COST = 1000;

async function storeMeasures({ columns, cursor, store }: Run, rows: Row[]): Promise<void> {
  const flags = await columns.read("flags");
  const level = await columns.read("level");
  const inlinks = await columns.read("inlinks");
  const rank = await columns.read("rank");
  const changes = rows.flatMap((row) => {
    const { id } = row;
    const isHtml = has(flags, id, FLAG.html);
    // A URL that only a canonical or an alternate leads to keeps the depth at which the crawl met it.
    const depth = level[id] ? level[id] - 1 : row.depth;
    const pageRank = isHtml ? Number(rank[id]?.toPrecision(4)) : null;
    const bar = depth === null ? "none" : Math.min(depth, MAX_DEPTH_COUNTED);
    if (isHtml) cursor.depths[bar] = (cursor.depths[bar] ?? 0) + 1;
    const isSame = depth === row.depth && inlinks[id] === row.inlinks && pageRank === row.page_rank;
    return isSame ? [] : [[id, depth, inlinks[id], pageRank]];
  });
  await store.write(
    `WITH measures AS MATERIALIZED (SELECT value ->> 0 AS url_id, value FROM json_each(?4))
     UPDATE urls SET depth = value ->> 1, inlinks = value ->> 2, page_rank = value ->> 3 FROM measures
     WHERE crawl_id = ?1 AND id = url_id AND id IN (SELECT url_id FROM measures)`,
    changes,
  );
}

/** Applies every rule on URLs, and stores each URL's depth, inlinks and rank. The position is a URL id. */
export const judgeUrls: Stage = async (run, afterId) => {
  const lastOfAll = run.cursor.idCount - 1;
  if (afterId >= lastOfAll) return null;
  const bucket = bucketOf(afterId + 1);
  const [rows, lastId] = await readRows(run.store, afterId, Math.min((bucket + 1) * BUCKET_IDS - 1, lastOfAll));
  if (rows.length === 0) return lastId;

  const pages = await toSitePages(run, bucket, rows);
  const internal = pages.filter(({ isInternal }) => isInternal);
  run.filing.judge(PAGE_RULES, internal);
  run.filing.judge(SITE_RULES, pages);
  run.store.spend(pages.length * JUDGING_COST);
  await run.filing.flush();
  await storeMeasures(run, rows);
  return lastId;
};
