// Crawls a stand-in site, and reads its audit as a client does.
import { crawlToEnd, list } from "./service.js";
import { html, openSite } from "./web.js";

export const NOINDEX = '<meta name="robots" content="noindex">';
export const canonical = (href) => `<link rel="canonical" href="${href}">`;

/** The same seed always gives the same words. */
export function prose(seed, length = 150) {
  let state = [...seed].reduce((sum, letter) => (sum * 131 + letter.charCodeAt(0)) % 2147483647, 1);
  return Array.from({ length }, () => {
    state = (state * 16807) % 2147483647;
    return `w${state % 5000}`;
  }).join(" ");
}

/** A page whose title, description and text are its own. */
export function page(
  name,
  { links = [], title = name, description = name, text = prose(name), head = "", body = "" } = {},
) {
  return html(links, {
    title,
    head: `<meta name="description" content="${description}">${head}`,
    body: `<main>${text}</main>${body}`,
  });
}

/** `build(origin)` returns the site's table of replies. `options` may be a function of the origin too. */
export async function auditSite(build, options = {}) {
  const replies = {};
  const site = openSite(replies);
  Object.assign(replies, build(site.origin));
  const given = typeof options === "function" ? options(site.origin) : options;
  const crawl = await crawlToEnd({ url: given.urls || given.redirect_map ? undefined : site.origin, ...given });
  const findings = await list(`${crawl.path}/findings`);
  const local = (url) => url.replace(site.origin, "");
  const of = (rule) => findings.filter((finding) => finding.rule === rule);
  return {
    ...crawl,
    site,
    replies,
    findings,
    of,
    /** The paths under which the rule has findings. */
    fired: (rule) =>
      of(rule)
        .map(({ url }) => local(url))
        .sort(),
    rule: async (id) => (await list(`${crawl.path}/rules`)).find(({ rule }) => rule === id),
  };
}
