import type { CrawlView } from "../../crawl/view";
import { Problem } from "../../platform/problem";
import { figure } from "../../platform/wording";

const MAX_URLS = 50_000;
// The protocol allows 52,428,800 bytes. The rest is room for the markup.
const MAX_URL_BYTES = 50_000_000;
// URL ids are read in windows of this many: 200 for the largest crawl, each read twice.
const WINDOW_IDS = 5000;

const INDEXABLE = "FROM urls WHERE crawl_id = ?1 AND id > ?2 AND id <= ?3 AND indexable = 1 AND scope = 'internal'";
const NAMESPACE = 'xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"';

/** One file: the indexable pages in some windows, each named by the id that it starts after. */
interface Part {
  windows: number[];
  urls: number;
  bytes: number;
}

const ESCAPES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&apos;" };
const location = (url: string) => `<loc>${url.replace(/[&<>"']/g, (found) => ESCAPES[found] ?? found)}</loc>`;

/** A comment may hold neither two hyphens in a row nor a control character. */
export const xmlComment = (text: string) => `<!-- ${text.replace(/-(?=-)|\p{C}/gu, " ")} -->\n`;

async function planParts(db: D1Database, crawlId: string): Promise<Part[]> {
  const lastId = await db
    .prepare("SELECT max(id) AS id FROM urls WHERE crawl_id = ?")
    .bind(crawlId)
    .first<number>("id");
  const measure = db.prepare(
    `SELECT count(*) AS urls, total(length(replace(replace(url, '&', '&amp;'), '''', '&apos;'))) AS bytes ${INDEXABLE}`,
  );
  const parts: Part[] = [];
  for (let after = 0; after < (lastId ?? 0); after += WINDOW_IDS) {
    const window = await measure.bind(crawlId, after, after + WINDOW_IDS).first<Omit<Part, "windows">>();
    if (!window?.urls) continue;
    const last = parts.at(-1);
    if (last && last.urls + window.urls <= MAX_URLS && last.bytes + window.bytes <= MAX_URL_BYTES) {
      last.windows.push(after);
      last.urls += window.urls;
      last.bytes += window.bytes;
    } else {
      parts.push({ ...window, windows: [after] });
    }
  }
  return parts;
}

function opening({ coverage }: CrawlView): string {
  const warning = ["This sitemap comes from a partial crawl, so pages may be missing.", ...coverage.reasons].join(" ");
  return `<?xml version="1.0" encoding="UTF-8"?>\n${coverage.complete ? "" : xmlComment(warning)}`;
}

function sitemapIndex(crawl: CrawlView, parts: Part[], origin: string): string {
  const total = figure(parts.reduce((sum, { urls }) => sum + urls, 0));
  const note = `${total} URLs need ${parts.length} files. Export each by its name below, and put it beside this index.`;
  const entries = parts.map((_, index) => `<sitemap>${location(`${origin}/sitemap-${index + 1}.xml`)}</sitemap>\n`);
  return `${opening(crawl)}${xmlComment(note)}<sitemapindex ${NAMESPACE}>\n${entries.join("")}</sitemapindex>\n`;
}

/** The crawl's indexable pages. Where they need several files, this is their index, unless `partNumber` picks one. */
export async function* sitemapXml(db: D1Database, crawl: CrawlView, partNumber?: number): AsyncGenerator<string> {
  const parts = await planParts(db, crawl.id);
  const part = parts[(partNumber ?? 1) - 1];
  if (parts.length === 0) {
    // Published by a script, an empty sitemap would replace a good one.
    throw new Problem(409, "nothing_to_export", "The crawl found no indexable page, and a sitemap cannot be empty.");
  }
  if (!part) throw new Problem(404, "not_found", `The sitemap's last file is sitemap-${parts.length}.xml.`);

  const read = db.prepare(`SELECT url ${INDEXABLE} ORDER BY id`);
  const urlsAfter = async (after: number) =>
    (await read.bind(crawl.id, after, after + WINDOW_IDS).raw<[string]>()).flat();
  if (parts.length > 1 && partNumber === undefined) {
    // Not the start URL's origin, which may only redirect to the site.
    const [firstUrl = crawl.url] = await urlsAfter(part.windows[0] ?? 0);
    yield sitemapIndex(crawl, parts, new URL(firstUrl).origin);
    return;
  }

  yield `${opening(crawl)}<urlset ${NAMESPACE}>\n`;
  for (const after of part.windows) {
    yield (await urlsAfter(after)).map((url) => `<url>${location(url)}</url>\n`).join("");
  }
  yield "</urlset>\n";
}
