import { edgeTarget, type PackedLinks, unpackLinks } from "../../crawl/packed-links";
import type { CsvRow } from "../../platform/csv";
import { Problem } from "../../platform/problem";
import { MAX_READS, mapPages, tooLargeToExport } from "./pages";
import type { Table } from "./tables";

// Pages to a file. 10,000 pages hold about a million links, which is what a spreadsheet can open.
const LINKS_PART_PAGES = 10_000;
const BROKEN_LINKS_PART_PAGES = 50_000;

const BROKEN_RULES = ["link_broken_internal", "link_broken_external", "image_broken", "asset_broken"];
const FINDINGS_PER_READ = 10_000;
// What is left of the reads once the parts and the broken targets are known.
const MAX_LINK_READS = MAX_READS - 140;

interface LinksRow extends PackedLinks {
  from_id: number;
  part: number;
  url: string;
}

/** The pages of one file: those with an id above the first number, up to the second. */
type IdRange = [after: number, last: number];

async function findPart(db: D1Database, crawlId: string, name: string, pages: number, part: number | undefined) {
  const nextEdge = db.prepare(
    "SELECT from_id FROM links WHERE crawl_id = ? AND from_id > ? AND part = 0 ORDER BY from_id LIMIT 2 OFFSET ?",
  );
  const ranges: IdRange[] = [];
  for (let after = 0; after < Number.MAX_SAFE_INTEGER; ) {
    const [edge, beyond] = (await nextEdge.bind(crawlId, after, pages - 1).raw<[number]>()).flat();
    const last = edge !== undefined && beyond !== undefined ? edge : Number.MAX_SAFE_INTEGER;
    ranges.push([after, last]);
    after = last;
  }
  const files = `${name}-1.csv to ${name}-${ranges.length}.csv`;
  if (part === undefined && ranges.length > 1) {
    throw new Problem(413, "export_in_parts", `The crawl has too many pages for one file. Export ${files} instead.`);
  }
  const range = ranges[(part ?? 1) - 1];
  if (!range) throw new Problem(404, "not_found", `This crawl has only ${files}.`);
  return range;
}

// Rows differ in size a thousandfold, so a read is bounded by their bytes as well as by their number.
const NEXT_ROWS = `
  SELECT links.from_id, links.part, url, edges, details FROM (
    SELECT row, sum(bytes) OVER (ORDER BY from_id, part) AS total FROM (
      SELECT rowid AS row, from_id, part, octet_length(details) AS bytes FROM links
      WHERE crawl_id = ?1 AND (from_id, part) > (?2, ?3) AND from_id <= ?4 ORDER BY from_id, part LIMIT 1000))
  CROSS JOIN links ON links.rowid = row
  CROSS JOIN urls ON urls.crawl_id = ?1 AND urls.id = links.from_id
  WHERE total <= 4000000 ORDER BY total`;

async function* linkRows(db: D1Database, crawlId: string, [after, last]: IdRange): AsyncGenerator<LinksRow[]> {
  let key = [after, Number.MAX_SAFE_INTEGER];
  for (let reads = 0; reads < MAX_LINK_READS; reads++) {
    const { results } = await db
      .prepare(NEXT_ROWS)
      .bind(crawlId, ...key, last)
      .all<LinksRow>();
    const end = results.at(-1);
    if (!end) return;
    // A few at a time, because unpacked links are many times the size of their rows.
    while (results.length > 0) yield results.splice(0, 50);
    key = [end.from_id, end.part];
  }
  throw tooLargeToExport();
}

export async function linksTable(db: D1Database, crawlId: string, part: number | undefined): Promise<Table> {
  const range = await findPart(db, crawlId, "links", LINKS_PART_PAGES, part);
  const toRows = (row: LinksRow): CsvRow[] =>
    unpackLinks(row.url, row).map(({ url, fragment, kind, text, rel }) => [row.url, url, fragment, kind, text, rel]);
  return {
    columns: ["from", "to", "fragment", "kind", "text", "rel"],
    pages: mapPages(linkRows(db, crawlId, range), (rows) => rows.flatMap(toRows)),
  };
}

const BROKEN_TARGETS = `
  SELECT id, findings.url, message FROM findings
  CROSS JOIN urls ON urls.crawl_id = ?1 AND urls.url = findings.url
  WHERE findings.crawl_id = ?1 AND generation = (SELECT ready_generation FROM analyses WHERE crawl_id = ?1)
    AND rule = ?2 AND findings.url > ?3 ORDER BY findings.url LIMIT ${FINDINGS_PER_READ}`;

/** By URL id. Taken from the findings, so that this file and the report agree on what is broken and what is waived. */
async function readBrokenTargets(db: D1Database, crawlId: string) {
  const targets = new Map<number, { rule: string; message: string }>();
  for (const rule of BROKEN_RULES) {
    for (let after: string | undefined = ""; after !== undefined; ) {
      const rows: [id: number, url: string, message: string][] = await db
        .prepare(BROKEN_TARGETS)
        .bind(crawlId, rule, after)
        .raw();
      for (const [id, , message] of rows) {
        // A finding goes on to name its sources, which here have rows of their own.
        if (!targets.has(id)) targets.set(id, { rule, message: message.replace(/ (Linked from|Used on) .*/s, "") });
      }
      after = rows[FINDINGS_PER_READ - 1]?.[1];
    }
  }
  return targets;
}

/** Every place where a broken URL is used, not only the first 100 that the API lists. */
export async function brokenLinksTable(db: D1Database, crawlId: string, part: number | undefined): Promise<Table> {
  const range = await findPart(db, crawlId, "broken-links", BROKEN_LINKS_PART_PAGES, part);
  const targets = await readBrokenTargets(db, crawlId);
  const hasBroken = ({ edges }: LinksRow) => JSON.parse(edges).some((edge: number) => targets.has(edgeTarget(edge)));
  const toRows = (row: LinksRow): CsvRow[] =>
    unpackLinks(row.url, row).flatMap(({ url, kind, text, targetId }) => {
      const target = targets.get(targetId);
      return target ? [[row.url, url, kind, text, target.rule, target.message]] : [];
    });
  return {
    columns: ["from", "to", "kind", "text", "rule", "message"],
    pages: mapPages(linkRows(db, crawlId, targets.size > 0 ? range : [0, 0]), (rows) =>
      rows.filter(hasBroken).flatMap(toRows),
    ),
  };
}
