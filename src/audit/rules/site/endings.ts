// The guards and the wording that the site rules share.
import { counted } from "../../../platform/wording";
import type { Message } from "../rule";
import type { SiteContext, SitePage, Sources, Target, Verdict } from "../site-rule";

/** Where a request for the URL ends up: itself, if it does not redirect. */
export const endOf = (target: Target) => (target.redirect ? target.redirect.end : target);

export const endsDead = (target: Target) => endOf(target)?.isDead === true;

export function describeAnswer({ outcome, status, error }: Pick<Target, "outcome" | "status" | "error">): string {
  if (outcome === "deferred") return "was not checked, as its host asked for too long a wait";
  if (outcome === "robots_blocked") return "was not requested, as robots.txt forbids it";
  return status === null ? `gives no answer (${error})` : `answers ${status}`;
}

/** A clause such as "redirects to https://example.com/b, which answers 404". */
export function describeEnd(target: Target): string {
  if (!target.redirect) return describeAnswer(target);
  const { end, isLoop, to } = target.redirect;
  if (end) return `redirects to ${end.url}, which ${describeAnswer(end)}`;
  return isLoop ? "redirects without end" : `redirects to ${to}, which was not requested`;
}

/** "https://example.com/a and 2 other pages". */
export function namePages({ count, example }: Sources): string {
  if (!example) return counted(count, "page");
  return count === 1 ? example : `${example} and ${counted(count - 1, "other page")}`;
}

export const linkVerdict = (fault: string, links: Sources): Verdict => ({
  message: `${fault}. Linked from ${namePages(links)}`,
  sources: links.count,
});

export const isIndexablePage = (page: SitePage) => page.isIndexable;

/** An indexable page that the site's own links ought to lead to. */
export const isInnerPage = (page: SitePage) => page.isIndexable && !page.isStart;

export const isWholeCrawl = ({ isPartial }: SiteContext) => !isPartial;

export const withoutExternalChecks = ({ options }: SiteContext): Message =>
  !options.external_links && "External links were not checked.";

export const withoutAssetChecks = ({ options }: SiteContext): Message => !options.assets && "Assets were not checked.";

export function withoutSitemapSearch({ options }: SiteContext): Message {
  if (options.mode !== "site") return "Sitemaps are not read for a list of URLs.";
  return !options.sitemaps && "Sitemaps were not read.";
}

export const withoutSitemap = (crawl: SiteContext): Message =>
  withoutSitemapSearch(crawl) || (crawl.sitemaps.read === 0 && "No sitemap could be read.");
