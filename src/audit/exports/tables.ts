import { listUrls, type UrlView } from "../../crawl/urls";
import type { CrawlView } from "../../crawl/view";
import type { CsvRow } from "../../platform/csv";
import { listFindings } from "../findings";
import { listRedirects } from "../redirects";
import { allPages, mapPages } from "./pages";

export interface Table {
  columns: string[];
  pages: AsyncIterable<CsvRow[]>;
}

/** A table whose columns are fields of the API's items, under the same names. */
function tableOf<Item>(
  fields: (keyof Item & string)[],
  pages: AsyncIterable<Item[]>,
  derived: Record<string, (item: Item) => CsvRow[number]> = {},
): Table {
  const toCell = (value: unknown) => (Array.isArray(value) ? value.join(" ") : (value as CsvRow[number]));
  const toRow = (item: Item) => [
    ...fields.map((field) => toCell(item[field])),
    ...Object.values(derived).map((derive) => derive(item)),
  ];
  return { columns: [...fields, ...Object.keys(derived)], pages: mapPages(pages, (items) => items.map(toRow)) };
}

export function urlPages(env: Env, { id, options, counts, external }: CrawlView) {
  // A crawl knows at most a million URLs: 400 pages of 2,500. Extracted text makes a row large, so it gets small pages.
  const limit = options.extract ? Math.max(100, Math.ceil((counts.discovered + external.discovered) / 400)) : 2500;
  return allPages((cursor) => listUrls(env, id, { limit, cursor }));
}

export const redirectPages = (env: Env, crawlId: string) =>
  allPages((cursor) => listRedirects(env, crawlId, { limit: 2000, cursor }), 2);

const URL_FIELDS: (keyof UrlView)[] = [
  "url",
  "scope",
  "role",
  "outcome",
  "status",
  "error",
  "refused",
  "robots_rule",
  "redirect_to",
  "content_type",
  "indexable",
  "indexable_reason",
  "title",
  "description",
  "h1",
  "canonical",
  "word_count",
  "depth",
  "inlinks",
  "page_rank",
  "in_sitemap",
  "found_on",
  "size",
  "response_ms",
  "fetched_at",
  "truncated",
];

export function urlsTable(env: Env, crawl: CrawlView): Table {
  const extracted = Object.keys(crawl.options.extract ?? {}).map((name) => [
    `extracted.${name}`,
    (url: UrlView) => url.extracted?.[name]?.join(" | "),
  ]);
  return tableOf(URL_FIELDS, urlPages(env, crawl), Object.fromEntries(extracted));
}

export function findingsTable(env: Env, { id }: CrawlView): Table {
  const pages = allPages((cursor) => listFindings(env, id, { limit: 10_000, cursor }), 2);
  return tableOf(["severity", "rule", "url", "message", "certain", "sources"], pages);
}

export function redirectsTable(env: Env, { id }: CrawlView): Table {
  return tableOf(["from", "to", "verdict", "reason", "final_url", "hops", "statuses"], redirectPages(env, id));
}
