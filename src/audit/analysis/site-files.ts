import type { RobotsRecord, SitemapRecord } from "../../crawl/site-files";
import { ROBOTS_RULES } from "../rules/site/robots";
import { isAbsent, isSitemap, SITEMAP_FILE_RULES } from "../rules/site/sitemap-files";
import type { SitemapFile } from "../rules/site-rule";
import { toRobotsFile } from "./robots-files";
import type { Run, Stage } from "./run";
import { isDead } from "./targets";
import { originOf } from "./url-keys";

const ROBOTS_PER_READ = 4;
const SITEMAPS_PER_READ = 500;

/** Returns the next files of a kind, and whether more may follow. */
async function nextFiles({ store, cursor }: Run, kind: string, limit: number) {
  const rows = await store.read<{ url: string; record: string }>(
    "SELECT url, record FROM site_files WHERE crawl_id = ?1 AND kind = ?2 AND url > ?3 ORDER BY url LIMIT ?4",
    ...[kind, cursor.lastFileUrl, limit],
  );
  cursor.lastFileUrl = rows[limit - 1]?.url ?? "";
  return { rows, position: rows.length === limit ? 0 : null };
}

async function nextSitemaps(run: Run) {
  const { rows, position } = await nextFiles(run, "sitemap", SITEMAPS_PER_READ);
  const files = rows.map(({ url, record }): SitemapFile => {
    const stored: SitemapRecord = JSON.parse(record);
    return { ...stored, url, isDead: isDead(stored) };
  });
  // Where a redirect leads has a record of its own.
  return { files: files.filter(({ redirectTo }) => redirectTo === null), position };
}

/** Where no page at all was read, any origin may be the one that has them. */
const servesPages = ({ cursor: { pageOrigins } }: Run, url: string) =>
  pageOrigins.length === 0 || pageOrigins.includes(originOf(url));

export const judgeRobotsFiles: Stage = async (run) => {
  const { rows, position } = await nextFiles(run, "robots", ROBOTS_PER_READ);
  const files = rows.flatMap(({ url, record }) => {
    const stored: RobotsRecord = JSON.parse(record);
    const file = toRobotsFile(url, stored);
    // An origin that only redirects needs no file, and one that it borrows is judged where it belongs.
    const hasOwnRules = stored.status !== null && !stored.isRedirected && file.robots !== null && !file.isHtml;
    return hasOwnRules || servesPages(run, url) ? [file] : [];
  });
  run.filing.judge(ROBOTS_RULES, files);
  await run.filing.flush();
  return position;
};

export const surveySitemaps: Stage = async (run) => {
  const { files, position } = await nextSitemaps(run);
  const { sitemaps } = run.cursor;
  for (const file of files) {
    const wasNotFound = file.source === "default" && isAbsent(file);
    if (isSitemap(file)) sitemaps.read++;
    sitemaps.areNamed ||= file.source === "robots";
    sitemaps.areWhole &&= file.summary?.isComplete === true || wasNotFound;
    // The URL that was asked for says more than one that it redirects to.
    const isPlainer = sitemaps.absentUrl === null || file.url.endsWith("/sitemap.xml");
    if (wasNotFound && isPlainer && servesPages(run, file.url)) sitemaps.absentUrl = file.url;
  }
  return position;
};

export const judgeSitemaps: Stage = async (run) => {
  const { files, position } = await nextSitemaps(run);
  run.filing.judge(SITEMAP_FILE_RULES, files);
  await run.filing.flush();
  return position;
};
