// A stand-in for the web. It takes the place of `fetch`, and each of its sites records the requests that reach it.

const sites = new Map();
let siteCount = 0;

export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export const range = (count) => Array.from({ length: count }, (_, index) => index);

function untilAborted(signal) {
  return new Promise((_, reject) => signal?.addEventListener("abort", () => reject(signal.reason)));
}

function endless(start, signal) {
  return new ReadableStream({
    type: "bytes",
    start: (controller) => start && controller.enqueue(new TextEncoder().encode(start)),
    pull: () => untilAborted(signal),
  });
}

globalThis.fetch = async (input, init = {}) => {
  const url = new URL(input);
  const site = sites.get(url.origin);
  if (!site) throw new Error("Network connection lost.");
  const { method = "GET", body, cache, signal } = init;
  const headers = Object.fromEntries(new Headers(init.headers));
  const hit = { at: Date.now(), method, path: url.href.slice(url.origin.length), headers, body, cache };
  site.hits.push(hit);

  const reply = (await site.respond(hit)) ?? { status: 404, body: "Not found" };
  if (reply === "reset") throw new Error("Network connection lost.");
  if (reply.delay) await Promise.race([sleep(reply.delay), untilAborted(signal)]);
  Object.assign(hit, { status: reply.status ?? 200, answeredAt: Date.now() });
  const content = reply.unfinished ? endless(reply.body, signal) : reply.body;
  const response = new Response(content, { headers: { "content-type": "text/html; charset=utf-8", ...reply.headers } });
  // Set afterwards, because the constructor refuses statuses that real sites send, such as 999.
  return Object.defineProperty(response, "status", { value: hit.status });
};

/**
 * Opens a site, by default at an origin of its own. `respond` is a table of path to reply, or a function of the hit.
 * A reply is `{status, headers, body, delay, unfinished}`, "reset" to drop the connection, or nothing for a 404.
 */
export function openSite(respond, origin = `https://site-${++siteCount}.example`) {
  const site = {
    origin,
    hits: [],
    respond: typeof respond === "function" ? respond : (hit) => respond[hit.path],
    paths: () => site.hits.map((hit) => hit.path).filter((path) => path !== "/robots.txt"),
    hitsFor: (path) => site.hits.filter((hit) => hit.path === path),
  };
  sites.set(origin, site);
  return site;
}

export function html(links = [], { title = "A page", head = "", body = "" } = {}) {
  const anchors = links.map((href) => `<a href="${href}">onward</a>`).join("");
  return { body: `<!doctype html><html lang="en"><head><title>${title}</title>${head}</head><body>${body}${anchors}` };
}

export const text = (body, type = "text/plain") => ({ body, headers: { "content-type": type } });

export const moved = (location, status = 301) => ({ status, headers: { location } });

export const refused = (retryAfter, status = 429) => ({ status, headers: retryAfter && { "retry-after": retryAfter } });

/** A home page that links to /p/0 and onward. `leaf(index, hit)` may answer in place of a leaf. */
export const catalogue = (count, leaf) => (hit) => {
  if (hit.path === "/") return html(range(count).map((index) => `/p/${index}`));
  const index = /^\/p\/(\d+)$/.exec(hit.path)?.[1];
  return index && (leaf?.(Number(index), hit) ?? html([], { title: `Page ${index}` }));
};
