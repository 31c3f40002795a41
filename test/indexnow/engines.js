// Three stand-in endpoints, and sites that are registered with them.
import { env } from "cloudflare:workers";
import { onTestFinished } from "vitest";
import { api, call, fireTrigger, list, until } from "../kit/service";
import { openSite, range, text } from "../kit/web";

export const KEY = "0f1e2d3c4b5a6978";
export const ENDPOINTS = env.INDEXNOW_ENDPOINTS.split(",");

const sites = new Map();

for (const [endpoint, url] of ENDPOINTS.entries()) {
  openSite(async (hit) => {
    const batch = JSON.parse(hit.body);
    const site = sites.get(batch.host);
    site.posts.push({ endpoint, batch, hit });
    const reply = await site.answer(endpoint, batch);
    return typeof reply === "number" ? { status: reply } : reply;
  }, new URL(url).origin);
}

/**
 * Registers a site until the test ends. `answer(endpoint, batch)` is how the endpoints, numbered from 0, treat it, and
 * `files` is what it serves. Both may be changed later.
 */
export async function register(answer = () => 200, { files: given, origin: at, ...fields } = {}) {
  const files = { [`/${KEY}.txt`]: text(KEY), ...given };
  const web = openSite(files, at);
  const { origin } = web;
  const created = await api("POST", "/v1/indexnow/sites", { origin, key: KEY, ...fields });
  const path = `/v1/indexnow/sites/${created.id}`;
  const read = () => api("GET", path);
  const site = {
    ...{ id: created.id, created, origin, path, web, files, answer, read, posts: [] },
    urls: (count) => range(count).map((index) => `${origin}/p/${index}`),
    add: (urls) => api("POST", `${path}/urls`, { urls }),
    withdraw: (which) => api("POST", `${path}/withdraw`, which),
    change: (changes) => api("PATCH", path, changes),
    drain: () => api("POST", `${path}/drain`),
    when: (holds) => until(() => read().then((view) => holds(view) && view)),
    tally: () => read().then(({ pending, accepted }) => [pending, accepted]),
    ledger: (query) => list(`${path}/urls`, query),
    pendingPaths: async () =>
      (await site.ledger({ state: "pending" })).map(({ url }) => url.slice(origin.length)).sort(),
    submissions: (query) => list(`${path}/submissions`, query),
    tried: () => site.posts.map(({ endpoint }) => endpoint),
    delivered: () =>
      site.posts.filter(({ hit }) => [200, 202].includes(hit.status)).flatMap(({ batch }) => batch.urlList),
  };
  sites.set(new URL(origin).host, site);
  onTestFinished(() => call("DELETE", path));
  return site;
}

export const fireHour = () => fireTrigger("0 * * * *");

export const urlset = (entries) =>
  text(
    `<urlset>${entries.map(([url, lastmod]) => `<url><loc>${url}</loc>${lastmod ? `<lastmod>${lastmod}</lastmod>` : ""}</url>`).join("")}</urlset>`,
    "application/xml",
  );

export const sitemapIndex = (urls) =>
  text(
    `<sitemapindex>${urls.map((url) => `<sitemap><loc>${url}</loc></sitemap>`).join("")}</sitemapindex>`,
    "application/xml",
  );
