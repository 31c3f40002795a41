import type { CrawlContext } from "../rules/rule";
import { spoolHashes } from "./duplicates";
import { FLAG, raise } from "./flags";
import { PAGE_CHARS } from "./link-graph";
import { type Row, readRows } from "./rows";
import type { Stage } from "./run";
import { originOf } from "./url-keys";

const IDS_PER_READ = 2000;

function flagsOf({ url, scope, status, facts, ...row }: Row, { ignoresNoindex }: CrawlContext): number {
  const isOk = status !== null && status >= 200 && status < 300 && !row.is_refused;
  const { noindex, nofollow } = (isOk && !ignoresNoindex && facts?.directives) || {};
  const isHtml = isOk && status === 200 && Boolean(facts?.html);
  const isIndexable = facts?.notIndexable === null || (ignoresNoindex && facts?.notIndexable === "noindex");
  const canonical = facts?.canonicals?.urls[0] ?? url;
  return (
    FLAG.settled |
    (scope === "internal" ? FLAG.internal : 0) |
    (row.is_start ? FLAG.start : 0) |
    (row.truncated ? FLAG.partlyKnown : 0) |
    (isOk ? FLAG.ok : 0) |
    (isHtml ? FLAG.html : 0) |
    (isHtml && isIndexable ? FLAG.indexable : 0) |
    (noindex ? FLAG.noindex : 0) |
    (nofollow ? FLAG.nofollow : 0) |
    (isOk && canonical !== url ? FLAG.canonicalised : 0) |
    (row.redirect_to !== null && !row.is_refused ? FLAG.redirects : 0)
  );
}

/** The page may have links that the crawl did not see, though nothing was refused and nothing failed. */
function mayHideLinks({ role, outcome, truncated, facts }: Row): boolean {
  if (role !== "page") return false;
  if (facts?.html) return truncated === 1 || facts.html.shell !== undefined;
  return outcome === "robots_blocked" || facts?.notIndexable === "unreadable";
}

/** Reduces each settled URL to the few numbers that the other stages need of it. The position is a URL id. */
export const surveyUrls: Stage = async (run, afterId) => {
  const { columns, cursor, crawl } = run;
  if (afterId >= cursor.idCount - 1) return null;
  const flags = await columns.edit("flags");
  const forward = await columns.edit("forward");
  const edgeChars = await columns.edit("edgeChars");
  const [rows, lastId] = await readRows(run.store, afterId, Math.min(afterId + IDS_PER_READ, cursor.idCount - 1));

  for (const row of rows) {
    const { id, facts } = row;
    if (facts?.html && !facts.refresh && cursor.ignoresNoindex === null) {
      cursor.ignoresNoindex = crawl.options.staging_for !== null && facts.directives?.noindex !== undefined;
    }
    const own = flagsOf(row, crawl);
    raise(flags, id, own);
    if (own & FLAG.redirects && row.redirect_id) {
      forward[id] = row.redirect_id;
      raise(flags, row.redirect_id, FLAG.redirectedTo);
    }
    if (row.scope !== "internal") continue;

    const isOpenToGoogle = (await run.robots.ruleAgainstGoogle(row.url)) === null;
    if (!isOpenToGoogle) raise(flags, id, FLAG.blockedForGoogle);
    if (own & FLAG.html) {
      cursor.htmlPages++;
      if (!cursor.pageOrigins.includes(originOf(row.url))) cursor.pageOrigins.push(originOf(row.url));
    }
    if (own & FLAG.indexable) spoolHashes(run, row);
    edgeChars[id] = row.edge_chars;
    if (row.edge_chars > 0) cursor.graphChars += row.edge_chars + PAGE_CHARS;
    cursor.sitemaps.haveAlternates ||= row.sitemap_alternates !== null;
    cursor.hasUnreadPages ||= isOpenToGoogle && mayHideLinks(row);
  }
  return lastId;
};
