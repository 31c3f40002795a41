import { readFileSync } from "node:fs";
import { afterAll, beforeAll, expect, it } from "vitest";
import { Client } from "../platform/client";
import { loadWorker } from "../platform/worker";
import { MINUTE_MS, World } from "../platform/world";
import { ALLOWED, excesses } from "./limits";
import { findScans } from "./plans";
import { checkMap, crawlLargeSitemap, openSites, SHOP, submitMany, watchShop } from "./workloads";

const EXPORTS = "urls.csv findings.csv links.csv broken-links.csv urls.ndjson sitemap.xml report.html host-note.txt";
const PAGE = encodeURIComponent(`${SHOP}/p/1`);
const LISTS = {
  urls: ["limit=1000", "status=4xx", "status=200", "scope=external", "outcome=deferred", "search=page", `url=${PAGE}`],
  findings: ["limit=1000", "severity=warning", "rule=title_duplicate", `url=${PAGE}`],
  links: [`from=${encodeURIComponent(`${SHOP}/all`)}&limit=1000`, `to=${PAGE}`],
  journal: ["order=newest", "event=refusal"],
  changes: ["limit=1000", "change=added"],
  "changes/findings": ["limit=1000", "severity=error"],
};

let world;
let routes;

async function readEverything(client, { crawl, map, site, schedule }) {
  const paths = [
    ...["/healthz", "/v1/rules", "/v1/crawls", "/v1/crawls?host=shop.example", "/v1/schedules", "/v1/indexnow/sites"],
    ...Object.entries(LISTS).flatMap(([list, queries]) => queries.map((query) => `${crawl}/${list}?${query}`)),
    ...["pending", "pace", "diagnostics", "rules", "changes/counts"].map((part) => `${crawl}/${part}`),
    ...EXPORTS.split(" ").map((name) => `${crawl}/export/${name}`),
    ...["redirects?limit=1000", "export/redirects.csv", "export/report.html"].map((part) => `${map}/${part}`),
    ...["urls?limit=1000", "urls?state=pending", `urls?url=${PAGE}`, "submissions", "export/accepted.csv"].map(
      (part) => `${site}/${part}`,
    ),
    ...[schedule, `${schedule}/runs`],
  ];
  for (const path of paths) await client.get(path);

  const origin = "https://andante.example";
  const signedIn = await client.send("POST", "/sign-in", new URLSearchParams({ token: world.env.API_TOKEN }), {
    origin,
  });
  const cookie = signedIn.headers.get("set-cookie").split(";")[0];
  const pages = [
    ...["/", "/crawls", "/schedules", "/indexnow", schedule.slice(3), `${map.slice(3)}/redirects`],
    ...["", "/urls", `/url?url=${PAGE}`, "/findings", "/findings/list", "/journal", "/changes", "/exports"].map(
      (part) => crawl.slice(3) + part,
    ),
    ...["", "/urls", "/submissions"].map((part) => site.replace("/v1/indexnow/sites", "/indexnow") + part),
  ];
  for (const path of pages) expect((await client.send("GET", path, undefined, { cookie })).status, path).toBe(200);
}

beforeAll(async () => {
  world = new World(await loadWorker(), "limits");
  const client = new Client(world);
  await world.run(async () => {
    const shop = openSites(world);
    const site = await submitMany(client);
    const { schedule, crawl } = await watchShop(client, shop, site);
    const map = await checkMap(client);
    const large = await crawlLargeSitemap(client);
    await readEverything(client, { crawl, map, site, schedule });
    for (const path of [`${site}/check-key`, `${site}/drain`, "/v1/indexnow/drain", `${schedule}/webhook/test`]) {
      await client.call("POST", path);
    }
    await client.call("POST", `${site}/withdraw`, { urls: [`${SHOP}/p/1`] });
    await client.call("PATCH", site, { feed: null });
    await client.call("PATCH", schedule, { keep: 1 });
    for (const path of [crawl, map, large, schedule, site]) await client.call("DELETE", path);
    await world.clock.sleep(5 * MINUTE_MS);
    routes = (await client.get("/openapi.json")).paths;
  });
});

afterAll(() => world.close());

it("has been through every job, trigger and route of the API, without an error", () => {
  const jobs = readFileSync("src/platform/jobs.ts", "utf8").matchAll(/kind: "(\w+)"/g);
  const expected = [
    ...["trigger * * * * *", "trigger 0 * * * *"],
    ...[...jobs].map(([, kind]) => `job ${kind}`),
    ...Object.entries(routes).flatMap(([path, methods]) =>
      Object.keys(methods).map((method) => `${method.toUpperCase()} ${path.replace("{name}", "urls.csv")}`),
    ),
  ];
  expect(expected.filter((name) => !world.peaks.has(name))).toEqual([]);
  expect(world.logged).toEqual([]);
});

it("keeps every invocation within half of each of production's limits", async ({ annotate }) => {
  for (const measure of Object.keys(ALLOWED)) {
    const [name, used] = [...world.peaks].sort(([, a], [, b]) => (b[measure] ?? 0) - (a[measure] ?? 0))[0];
    expect(used[measure], measure).toBeGreaterThan(0);
    await annotate(`${used[measure]} ${measure}, by ${name}`);
  }
  expect(excesses(world.peaks)).toEqual([]);
});

it("scans no large table, in D1 or in an object", async ({ annotate }) => {
  const databases = [world.database, ...world.objectDatabases];
  const statements = [...new Map(databases.flatMap(({ seen }) => [...seen]))];
  await annotate(`${statements.length} statements explained`);
  expect(await findScans(databases, statements)).toEqual([]);
});

it("would notice a scan of a table, of a crawl's rows, or for a sort", async () => {
  const scans = [
    ["SELECT * FROM urls page WHERE page.status = 404", []],
    ["SELECT count(*) FROM urls WHERE crawl_id = ?", ["a"]],
    ["SELECT * FROM urls WHERE crawl_id = ? ORDER BY size LIMIT 10", ["a"]],
  ];
  expect(await findScans([world.database], scans)).toHaveLength(3);
});
