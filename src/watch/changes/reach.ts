// When a URL's absence from a crawl means that the site no longer leads to it.
import type { CrawlOptions } from "../../crawl/options";
import type { CrawlView } from "../../crawl/view";

/** Each leaves pages undiscovered, though the coverage is complete. */
const BLIND_SPOTS = new Set(["sitemap_unread", "robots_unreachable", "skipped_sitemaps"]);

/** The options that decide which pages a crawl can come upon, as text to compare. */
export const reachOf = ({ url, include, exclude, subdomains, sitemaps }: CrawlOptions) =>
  JSON.stringify([url, include.toSorted(), exclude.toSorted(), subdomains, sitemaps]);

/** Under `max_depth`, a page that is missing may only have moved further from the start. */
export const isExhaustive = ({ coverage, options, warnings }: CrawlView) =>
  coverage.complete &&
  options.mode === "site" &&
  options.max_depth === null &&
  !warnings.some(({ code }) => BLIND_SPOTS.has(code));

/**
 * Whether `crawl` would have come upon every page that `other` did, had the site stayed the same. It is not enough that
 * a URL passes the patterns itself: the only link to it may be on a page that does not. What robots.txt
 * hides is told URL by URL, by `findHidden`.
 */
export function covers(crawl: CrawlView, other: CrawlView): boolean {
  const [own, theirs] = [crawl.options, other.options];
  const includesAsMuch =
    own.include.length === 0 ||
    (theirs.include.length > 0 && theirs.include.every((each) => own.include.includes(each)));
  return (
    isExhaustive(crawl) &&
    theirs.mode === "site" &&
    own.url === theirs.url &&
    includesAsMuch &&
    own.exclude.every((each) => theirs.exclude.includes(each)) &&
    (own.subdomains || !theirs.subdomains) &&
    (own.sitemaps || !theirs.sitemaps)
  );
}
