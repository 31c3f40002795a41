// Calls the Worker as a client does.
import { createExecutionContext, createScheduledController, waitOnExecutionContext } from "cloudflare:test";
import { env, exports } from "cloudflare:workers";
import { vi } from "vitest";
import worker from "../../src/worker";

export const BASE = "https://andante.example";

/** A plain object is sent as JSON, any other body as it is. */
export function call(method, path, body, headers = {}) {
  const isJson = body?.constructor === Object;
  return exports.default.fetch(BASE + path, {
    method,
    redirect: "manual",
    body: isJson ? JSON.stringify(body) : body,
    headers: {
      authorization: `Bearer ${env.API_TOKEN}`,
      ...(isJson && { "content-type": "application/json" }),
      ...headers,
    },
  });
}

export async function api(method, path, body, headers) {
  const reply = await call(method, path, body, headers);
  const text = await reply.text();
  if (!reply.ok) throw new Error(`${method} ${path} answered ${reply.status}: ${text}`);
  return text ? JSON.parse(text) : undefined;
}

/** The problem that a call is answered with: `{status, code, detail}`. */
export const problem = async (...request) => (await call(...request)).json();

export async function list(path, query = {}) {
  const items = [];
  for (let cursor = ""; cursor !== null; ) {
    const page = await api("GET", `${path}?${new URLSearchParams({ limit: 1000, ...query, cursor })}`);
    items.push(...page.items);
    cursor = page.next_cursor;
  }
  return items;
}

export const until = (probe, timeout = 50_000) => vi.waitUntil(probe, { timeout, interval: 25 });

export async function fireTrigger(cron, scheduledTime = Date.now()) {
  const context = createExecutionContext();
  await worker.scheduled(createScheduledController({ cron, scheduledTime }), env, context);
  await waitOnExecutionContext(context);
}

export function followCrawl(id) {
  const path = `/v1/crawls/${id}`;
  const read = () => api("GET", path);
  const when = (holds) => until(() => read().then((crawl) => holds(crawl) && crawl));
  return {
    id,
    path,
    read,
    when,
    ended: () => when((crawl) => crawl.state !== "running"),
    urls: (query) => list(`${path}/urls`, query),
    url: async (url) => (await list(`${path}/urls`, { url }))[0],
    journal: (query) => list(`${path}/journal`, query),
    stop: () => api("POST", `${path}/stop`),
    resume: (changes = {}) => api("POST", `${path}/resume`, changes),
  };
}

/** Fast, and without sitemaps, unless the options say otherwise. */
export async function startCrawl(options) {
  return followCrawl((await api("POST", "/v1/crawls", { rate: 500, sitemaps: false, ...options })).id);
}

/** Crawls to the end. The crawl as it ended is `result`. */
export async function crawlToEnd(options) {
  const crawl = await startCrawl(options);
  return { ...crawl, result: await crawl.ended() };
}
