// Sites that change between crawls, schedules that watch them, and a receiver for their webhooks.
import { env } from "cloudflare:workers";
import { onTestFinished } from "vitest";
import { api, call, followCrawl, list, until } from "../kit/service";
import { html, openSite } from "../kit/web";

export const SECRET = `whsec_${btoa("a key for signing test messages!")}`;

export const page = (name, { links = [], title = `The page about ${name}`, head, words = name } = {}) =>
  html(links, { title, head, body: `<main><h1>${name}</h1><p>Some words on ${words}.</p></main>` });

/** A home page that links to a page for each name. */
export function pagesNamed(...names) {
  const paths = names.map((name) => `/${name}`);
  return { "/": page("home", { links: paths }), ...Object.fromEntries(names.map((name) => [`/${name}`, page(name)])) };
}

export const byPath = (items) => Object.fromEntries(items.map(({ url, change }) => [new URL(url).pathname, change]));

/** `answer(count)` gives the status for each request, counted from 1. */
export function openReceiver(answer = () => 204) {
  const web = openSite(() => ({ status: answer(web.hits.length) }));
  const messages = () => web.hits.map(({ body }) => JSON.parse(body));
  return { ...web, url: `${web.origin}/hook/T0KEN`, messages, nth: (count) => until(() => messages()[count - 1]) };
}

/** A schedule until the test ends. It is due only when the test gives it a `cron`. */
export async function watch(url, { crawl, ...fields } = {}) {
  const options = { url, rate: 500, sitemaps: false, ...crawl };
  const timing = { cron: "@yearly", paused: !fields.cron };
  const created = await api("POST", "/v1/schedules", { ...timing, crawl: options, ...fields });
  const path = `/v1/schedules/${created.id}`;
  onTestFinished(() => call("DELETE", path));
  const read = () => api("GET", path);
  const when = (holds) => until(() => read().then((view) => holds(view) && view));
  const start = async () => followCrawl((await api("POST", `${path}/run`)).id);
  const runs = () => list(`${path}/runs`);
  return { id: created.id, created, path, read, when, start, runs, change: (changes) => api("PATCH", path, changes) };
}

/** Waits until all that follows the end of a crawl has been done. */
export async function followedUp(crawl) {
  await crawl.ended();
  const open = env.DB.prepare("SELECT 1 FROM schedule_runs WHERE crawl_id = ? AND is_open").bind(crawl.id);
  await until(async () => !(await open.first()));
  return crawl;
}

export const runToEnd = async (schedule) => followedUp(await schedule.start());
