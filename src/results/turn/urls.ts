// What a turn writes of its URLs. Leases are numbered, and a write from an older lease than the stored one is ignored.
import type { Outcome, ReasonedReading } from "../../contract/reading";
import { EXCLUDED } from "../../coverage/reading";
import type { Facts } from "../../parse/page/facts";
import type { PageLink } from "../../parse/page/page-link";
import { urlIdentity } from "../../parse/url/identity";
import { jsonArrays, wideRows } from "../../platform/d1";
import { type PackedLinks, packLinks } from "../packed-links";
import { IS_LIVE, type Results } from "../store";
import { URL_ROW_FORMAT } from "../url-rows";

/** What is stored of one settled URL. */
export type UrlRecord = ReasonedReading & UrlFields;

export interface UrlFields {
  task: {
    id: number;
    url: string;
    kind: "page" | "asset";
    depth: number | null;
    foundOn: string | null;
    isStart: boolean;
    isFromSearch?: boolean | undefined;
  };
  fetchedAt: number;
  outcome: Outcome;
  status?: number;
  error?: string | null;
  isRefused?: boolean;
  robotsRule?: string | null;
  redirectTo?: string | null;
  contentType?: string | null;
  responseMs?: number;
  size?: number | null;
  isTruncated?: boolean;
  facts?: Facts;
  extracted?: Record<string, string[]> | null;
  links?: PageLink[];
}

export interface Writer {
  lease: number;
  scope: "internal" | "external";
  idOf(url: string): number;
}

const COLUMNS: Record<string, (record: UrlRecord, writer: Writer, firstLinks: PackedLinks | undefined) => unknown> = {
  id: ({ task }) => task.id,
  format: () => URL_ROW_FORMAT,
  url: ({ task }) => task.url,
  url_key: ({ task: { url } }) => (urlIdentity(url) === url ? null : urlIdentity(url)),
  scope: (_, { scope }) => scope,
  role: ({ task }) => task.kind,
  is_start: ({ task }) => task.isStart,
  is_from_search: ({ task }) => task.isFromSearch,
  outcome: (record) => record.outcome,
  status: (record) => record.status,
  reading: (record) => record.reading,
  reason: (record) => record.reason,
  error: (record) => record.error,
  is_refused: (record) => record.isRefused === true,
  found_on: ({ task }) => task.foundOn,
  redirect_to: (record) => record.redirectTo,
  redirect_id: ({ redirectTo }, { idOf }) => (redirectTo && idOf(redirectTo)) || null,
  content_type: (record) => record.contentType,
  response_ms: (record) => record.responseMs,
  size: (record) => record.size,
  truncated: (record) => record.isTruncated === true,
  fetched_at: (record) => record.fetchedAt,
  robots_rule: (record) => record.robotsRule,
  indexable: ({ facts }) => (facts?.html ? facts.notIndexable === null : null),
  depth: ({ task }) => task.depth,
  extracted: (record) => record.extracted,
  facts: (record) => record.facts,
  edges: (_, __, links) => links?.edges,
  details: (_, __, links) => links?.details,
};

const NAMES = Object.keys(COLUMNS);
const CHANGING = ["lease", ...NAMES.filter((name) => name !== "id")];

const UPSERT_URLS = `
  INSERT INTO urls (crawl_id, lease, ${NAMES.join()})
  SELECT ?1, ?2, ${NAMES.map((_, index) => `value ->> ${index}`).join()} FROM ${wideRows("?3")} WHERE ${IS_LIVE}
  ON CONFLICT (crawl_id, id) DO UPDATE SET ${CHANGING.map((name) => `${name} = excluded.${name}`).join()}
  WHERE urls.lease <= ?2`;

const DELETE_OLDER_LINKS =
  "DELETE FROM links WHERE crawl_id = ?1 AND lease < ?2 AND from_id IN (SELECT value FROM json_each(?3))";

const INSERT_LINKS = `
  INSERT OR IGNORE INTO links (crawl_id, lease, from_id, part, format, edges, details)
  SELECT ?1, ?2, value ->> 0, value ->> 1, value ->> 2, value ->> 3, value ->> 4 FROM json_each(?3)
  WHERE (SELECT lease FROM urls WHERE crawl_id = ?1 AND urls.id = value ->> 0) = ?2 AND ${IS_LIVE}`;

/** A page's first part of links, which for most pages is all, goes in its own row. */
export function urlStatements(results: Results, writer: Writer, records: UrlRecord[]): D1PreparedStatement[] {
  const columns = Object.values(COLUMNS);
  const urls: unknown[] = [];
  const moreLinks: unknown[] = [];
  for (const record of records) {
    const { task, links = [] } = record;
    const [first, ...more] = packLinks(task.url, links, writer.idOf);
    urls.push(columns.map((column) => column(record, writer, first)));
    moreLinks.push(...more.map(({ format, edges, details }, index) => [task.id, index + 1, format, edges, details]));
  }
  const forRows = (query: string, rows: unknown[]) =>
    jsonArrays(rows).map((array) => results.statement(query, writer.lease, array));
  const ids = records.map(({ task }) => task.id);
  return [...forRows(UPSERT_URLS, urls), ...forRows(DELETE_OLDER_LINKS, ids), ...forRows(INSERT_LINKS, moreLinks)];
}

/** The row keeps its answer. */
export const leaveOutUrl = (results: Results, lease: number, id: number) =>
  results.statement(
    "UPDATE urls SET lease = ?2, format = ?4, reading = ?5, reason = ?6 WHERE crawl_id = ?1 AND id = ?3 AND lease <= ?2",
    ...[lease, id, URL_ROW_FORMAT, EXCLUDED.reading, EXCLUDED.reason],
  );
