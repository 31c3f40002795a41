import { z } from "zod";
import { type Listing, pagingFields, readCursor } from "../../platform/paging";
import { findHidden } from "./hidden";
import { getPair, type Pair } from "./pair";
import { covers } from "./reach";
import { changedFields, FIELDS, type Field, isRead, parseSighting, type Sighting, sightingSql } from "./sighting";
import { fillPage, findEdge, LAST_URL, type Stretch } from "./stretch";

const values = z.partialRecord(z.enum(FIELDS), z.union([z.string(), z.number(), z.null()]));

export const urlChangeView = z
  .object({
    url: z.string(),
    change: z.enum(["added", "removed", "changed", "not_rechecked"]),
    status: z.int().nullable().describe("In the later crawl; null if it has no answer from this URL"),
    fields: z.array(z.enum(FIELDS)).describe("What has changed"),
    before: values.describe("The earlier value of each of `fields`. That of `main_text` is a hash."),
    after: values,
  })
  .meta({ id: "UrlChange" });

export type UrlChange = z.output<typeof urlChangeView>;

export const sinceField = z.string().optional().describe("The earlier crawl. By default, the last complete one.");

export const urlChangeQuery = z.strictObject({
  ...pagingFields,
  since: sinceField,
  change: urlChangeView.shape.change.optional(),
});

const isPage = (row: string) => `${row}.scope = 'internal' AND ${row}.role = 'page'`;

// Pages that were read and are the same, which is most of them, never leave D1.
const DIFFERENCES = `
  SELECT * FROM (
    SELECT new.url, ${sightingSql("old")} AS before, ${sightingSql("new")} AS after
    FROM urls new LEFT JOIN urls old ON old.crawl_id = ?1 AND old.url = new.url
    WHERE new.crawl_id = ?2 AND new.url > ?3 AND new.url <= ?4 AND (${isPage("new")} OR ${isPage("old")}))
  WHERE before IS NOT after OR after ->> 'state' = 'unread'
  UNION ALL
  SELECT old.url, ${sightingSql("old")}, NULL FROM urls old
  WHERE old.crawl_id = ?1 AND old.url > ?3 AND old.url <= ?4 AND ${isPage("old")}
    AND NOT EXISTS (SELECT 1 FROM urls WHERE crawl_id = ?2 AND url = old.url)
  ORDER BY 1`;

function judge(before: Sighting | null, after: Sighting | null, isCovered: boolean): UrlChange["change"] | null {
  const wasKnown = before?.state === "present" || before?.state === "unread";
  switch (after?.state) {
    case undefined:
      if (!wasKnown) return null;
      return isCovered ? "removed" : "not_rechecked";
    case "unread":
      return "not_rechecked";
    case "blocked":
      return wasKnown ? "not_rechecked" : null;
    case "gone":
      return wasKnown ? "removed" : null;
    case "present":
      if (!before || before.state === "gone") return "added";
      return isRead(before) && changedFields(before, after).length > 0 ? "changed" : null;
  }
}

const pick = (sighting: Sighting | null, fields: Field[]) =>
  Object.fromEntries(fields.map((field) => [field, sighting?.[field] ?? null]));

export async function readUrlChanges(
  db: D1Database,
  pair: Pair,
  afterUrl: string,
): Promise<Stretch<UrlChange, string>> {
  const ids = [pair.earlier.id, pair.later.id];
  const edge = await findEdge(
    db,
    afterUrl,
    ids.map((id) => ["urls WHERE crawl_id = ?", id]),
  );
  const { results } = await db
    .prepare(DIFFERENCES)
    .bind(...ids, afterUrl, edge)
    .all<{ url: string; before: string | null; after: string | null }>();
  const isCovered = covers(pair.later, pair.earlier);
  const absent = results.flatMap(({ url, after }) => (isCovered && after === null ? [url] : []));
  const hidden = await findHidden(db, pair.earlier.id, pair.later, absent);
  const items = results.flatMap(({ url, ...row }): UrlChange[] => {
    const [before, after] = [parseSighting(row.before), parseSighting(row.after)];
    const change = judge(before, after, isCovered && !hidden.has(url));
    if (!change) return [];
    const fields = change === "changed" && before && after ? changedFields(before, after) : [];
    const status = typeof after?.status === "number" ? after.status : null;
    return [{ url, change, status, fields, before: pick(before, fields), after: pick(after, fields) }];
  });
  return { items, next: edge === LAST_URL ? null : edge };
}

/** The internal pages that differ, in order of URL. */
export async function listUrlChanges(
  env: Env,
  crawlId: string,
  query: z.output<typeof urlChangeQuery>,
): Promise<Listing<UrlChange>> {
  const pair = await getPair(env, crawlId, query.since);
  return fillPage((after) => readUrlChanges(env.DB, pair, after), {
    after: readCursor(query, z.string()) ?? "",
    limit: query.limit,
    isWanted: ({ change }) => change === (query.change ?? change),
    keyOf: ({ url }) => url,
  });
}
