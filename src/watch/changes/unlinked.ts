// A finding about a link is settled by the pages that held the link, whatever else the later crawl missed.
import { firstIdOfRow } from "../../audit/link-sources";
import { stateSql } from "./sighting";

/** Each costs a read of that page's links. */
export const MAX_SOURCES_CHECKED = 10;

// Packed links name a URL of the page's own origin by its path.
const ORIGIN_LENGTH = "instr(substr(new.url, 9), '/') + 7";
const AS_PACKED = `iif(substr(target.url, 1, ${ORIGIN_LENGTH} + 1) = substr(new.url, 1, ${ORIGIN_LENGTH} + 1),
  substr(target.url, ${ORIGIN_LENGTH} + 1), target.url)`;

// A source that now redirects may have taken the link along.
const IS_CLEARED = `
  (${stateSql("new")} = 'gone' OR (${stateSql("new")} = 'present' AND new.status = 200 AND new.role = 'page'
    AND NOT new.truncated AND NOT EXISTS (
      SELECT 1 FROM links WHERE crawl_id = ?2 AND from_id = new.id AND instr(details, '[' || json_quote(${AS_PACKED}) || ','))))`;

const UNLINKED = `
  WITH target AS MATERIALIZED (
    SELECT urls.id, urls.url, (
      SELECT json_group_array(source.value) FROM json_tree(sources -> ('$."' || urls.id || '"')) source
      WHERE source.type = 'integer') AS ids
    FROM json_each(?4) given
    CROSS JOIN urls ON urls.crawl_id = ?1 AND urls.id = given.value ->> 0
    CROSS JOIN link_sources ON link_sources.crawl_id = ?1 AND generation = ?3 AND first_id = given.value ->> 1)
  SELECT id FROM target WHERE json_array_length(ids) BETWEEN 1 AND ${MAX_SOURCES_CHECKED} AND NOT EXISTS (
    SELECT 1 FROM json_each(ids) source
    CROSS JOIN urls old ON old.crawl_id = ?1 AND old.id = source.value
    LEFT JOIN urls new ON new.crawl_id = ?2 AND new.url = old.url
    WHERE ${IS_CLEARED} IS NOT true)`;

/** Of some URLs of the earlier crawl, by id, those whose every source was read again and no longer names them. */
export async function findUnlinked(db: D1Database, crawlIds: string[], earlierGeneration: number, targetIds: number[]) {
  if (targetIds.length === 0) return new Set<number>();
  const targets = JSON.stringify([...new Set(targetIds)].map((id) => [id, firstIdOfRow(id)]));
  const query = db.prepare(UNLINKED).bind(...crawlIds, earlierGeneration, targets);
  return new Set((await query.raw<[number]>()).flat());
}
