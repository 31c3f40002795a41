import type { SitemapRecord } from "../../crawl/site-files";
import { ROBOTS_RULES } from "../rules/site/robots";
import { isAbsent, isSitemap, SITEMAP_FILE_RULES } from "../rules/site/sitemap-files";
import type { SitemapFile } from "../rules/site-rule";
import { toRobotsFile } from "./robots-files";
import type { Run, Stage } from "./run";
import { isDead } from "./targets";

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

export const judgeRobotsFiles: Stage = async (run) => {
  const { rows, position } = await nextFiles(run, "robots", ROBOTS_PER_READ);
  const files = rows.map(({ url, record }) => toRobotsFile(url, JSON.parse(record)));
  run.filing.judge(ROBOTS_RULES, files);
  await run.filing.flush();
  return position;
};

export const judgeSitemaps: Stage = async (run) => {
  const { rows, position } = await nextFiles(run, "sitemap", SITEMAPS_PER_READ);
  const files = rows
    .map(({ url, record }): SitemapFile => {
      const stored: SitemapRecord = JSON.parse(record);
      return { ...stored, url, isDead: isDead(stored) };
    })
    // Where a redirect leads has a record of its own.
    .filter(({ redirectTo }) => redirectTo === null);
  const { sitemaps } = run.cursor;
  for (const file of files) {
    if (isSitemap(file)) sitemaps.read++;
    sitemaps.areWhole &&= file.summary?.isComplete === true || (file.source === "default" && isAbsent(file));
  }
  run.filing.judge(SITEMAP_FILE_RULES, files);
  await run.filing.flush();
  return position;
};
