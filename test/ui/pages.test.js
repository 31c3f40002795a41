import { env } from "cloudflare:workers";
import fc from "fast-check";
import { parseHTML } from "linkedom";
import { afterEach, beforeAll, describe, expect, it, vi } from "vitest";
import { ui } from "../../src/ui/app";
import { readFields, writeFields } from "../../src/ui/forms/field";
import worker from "../../src/worker";
import { register } from "../indexnow/engines";
import { api, BASE, call, crawlToEnd, followCrawl, list, startCrawl } from "../kit/service";
import { catalogue, html, moved, openSite, range, refused, text } from "../kit/web";

let cookie;

function send(method, path, values, headers) {
  const body = values instanceof FormData ? values : values && new URLSearchParams(values);
  return call(method, path, body, { authorization: "", cookie, origin: BASE, ...headers });
}

async function read(reply) {
  const source = await reply.text();
  const { document } = parseHTML(source);
  const all = (selector) => [...document.querySelectorAll(selector)];
  return { status: reply.status, source, all, text: document.querySelector("main").textContent };
}

const open = async (path) => read(await send("GET", path));

/** Sends the page's form as a browser would, with `changes` typed into it. */
async function fill(path, changes) {
  const values = {};
  for (const control of (await open(path)).all("main form[method=post] [name]")) {
    if (control.type === "file" || (control.type === "checkbox" && !control.hasAttribute("checked"))) continue;
    values[control.getAttribute("name")] = control.type === "checkbox" ? "on" : (control.value ?? "");
  }
  const form = new FormData();
  for (const [name, value] of Object.entries({ ...values, ...changes })) form.set(name, value);
  return send("POST", path, form);
}

const idOf = (reply) => reply.headers.get("location").split("/").at(-1);

beforeAll(async () => {
  cookie = (await send("POST", "/sign-in", { token: env.API_TOKEN })).headers.get("set-cookie").split(";")[0];
});

afterEach(() => vi.useRealTimers());

describe("access", () => {
  it("sends every route but sign-in and the assets to sign-in", async () => {
    const closed = ui.routes.filter(({ method, path }) => method !== "ALL" && !/^\/(assets|sign-)/.test(path));
    expect(closed.length).toBeGreaterThan(40);
    for (const { method, path } of closed) {
      const reply = await send(method, path.replaceAll(/:\w+/g, "x"), undefined, { cookie: "" });
      expect(reply.headers.get("location"), `${method} ${path}`).toMatch(/^\/sign-in/);
    }
  });

  it("keeps a guarded cookie that does not hold the token, and that the API ignores", async () => {
    const header = (await send("POST", "/sign-in", { token: ` ${env.API_TOKEN}\n` })).headers.get("set-cookie");
    for (const part of ["__Host-", "HttpOnly", "Secure", "SameSite=Lax", "Max-Age="]) expect(header).toContain(part);
    expect(header).not.toContain(env.API_TOKEN);
    expect((await send("GET", "/v1/crawls")).status).toBe(401);
  });

  it("marks the cookie Secure behind a proxy that ends TLS, but not over plain HTTP", async () => {
    const cookieFor = async (origin) => {
      const headers = { origin, "sec-fetch-site": "same-origin" };
      const body = new URLSearchParams({ token: env.API_TOKEN });
      const reply = await worker.fetch(
        new Request("http://andante.test/sign-in", { method: "POST", headers, body }),
        env,
      );
      return reply.headers.get("set-cookie");
    };
    expect(await cookieFor("https://andante.test")).toContain("Secure");
    expect(await cookieFor("http://andante.test")).not.toContain("Secure");
  });

  it("refuses a wrong token without showing it", async () => {
    const page = await read(await send("POST", "/sign-in", { token: "almost-the-token" }));
    expect(page.status).toBe(403);
    expect(page.source).not.toContain("almost-the-token");
  });

  it("ends a session that is altered, a week old, or of an earlier token", async () => {
    const statusWith = async (value, bindings = env) =>
      (await worker.fetch(new Request(`${BASE}/rules`, { headers: { cookie: value } }), bindings)).status;
    expect(await statusWith(cookie)).toBe(200);
    expect(await statusWith(cookie.replace("=", "=9"))).toBe(303);
    expect(await statusWith(cookie, { ...env, API_TOKEN: "another-token-0123456789" })).toBe(303);
    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 8 * 86_400_000 });
    expect(await statusWith(cookie)).toBe(303);
  });

  it.each([
    ["/crawls?host=a", "/crawls?host=a"],
    ["//elsewhere.example", "/"],
    ["/\\elsewhere.example", "/"],
    ["/.//elsewhere.example", "/"],
  ])("goes from sign-in with next=%s to %s", async (next, expected) => {
    const reply = await send("POST", `/sign-in?${new URLSearchParams({ next })}`, { token: env.API_TOKEN });
    expect(reply.headers.get("location")).toBe(expected);
  });

  it.each(["https://elsewhere.example", "null", ""])("refuses a form whose origin is '%s'", async (origin) => {
    const site = openSite({});
    expect((await send("POST", "/start", { url: site.origin }, { origin })).status).toBe(403);
    expect(await list("/v1/crawls", { host: new URL(site.origin).host })).toEqual([]);
  });

  it("serves its own assets, under a policy that allows nothing inline", async () => {
    const reply = await send("GET", "/sign-in");
    expect(reply.headers.get("content-security-policy")).toMatch(/^default-src 'none'; script-src 'self';(?!.*unsafe)/);
    expect(await (await send("GET", "/assets/style.css", undefined, { cookie: "" })).text()).toContain(":root");
  });
});

describe("forms", () => {
  it("starts one crawl from a form sent twice, with the options that were typed", async () => {
    const site = openSite({ "/": html() });
    const typed = {
      url: site.origin,
      once: "1",
      rate: "50",
      exclude: "/a\r\n\r\n/b ",
      ignore: "title_missing /x",
      headers: "X-Key: a:b",
      assets: "",
    };
    const id = idOf(await fill("/start", typed));
    expect(idOf(await fill("/start", typed))).toBe(id);
    expect((await followCrawl(id).ended()).options).toMatchObject({
      rate: 50,
      exclude: ["/a", "/b"],
      ignore: [{ rule: "title_missing", pattern: "/x" }],
      assets: false,
      sitemaps: true,
    });
    expect(site.hitsFor("/")[0].headers["x-key"]).toBe("a:b");
  });

  it("shows a wrong form again with each cause and what was typed, less its secrets", async () => {
    const page = await read(
      await fill("/start", {
        url: "https://me:hunter2@shop.example",
        exclude: "blog",
        staging_for: "me:hunter2@shop.example",
        "basic_auth.username": "me",
        "basic_auth.password": "hunter2",
        headers: "X-Key: hunter2",
      }),
    );
    expect(page.status).toBe(422);
    expect(page.all("[aria-invalid]").map((control) => control.getAttribute("name"))).toEqual([
      "url",
      "exclude",
      "staging_for",
    ]);
    expect(page.all("details[open] [name=exclude]")[0].textContent).toBe("blog");
    expect(page.text).toContain("Fill in again: Password, Headers");
    expect(page.source).not.toContain("hunter2");
  });

  it.each([
    [{ url: BASE }, "Andante's own address"],
    [{ url: "shop.example", ignore: "no_such_rule" }, "is not a rule"],
    [{ url: "shop.example", rate: "fast" }, '"fast" is not a number'],
    [{ url: "shop.example", extract: "price" }, "line 1 must be a name, a colon and a value"],
  ])("names the cause of %j", async (typed, cause) => {
    expect((await read(await fill("/start", typed))).text).toContain(cause);
  });

  it("judges an uploaded redirect map, and names the line that it left out", async () => {
    const site = openSite({ "/old": moved("/new"), "/new": html() });
    const file = new File([`\uFEFFold;new\r\n/old;/new\r\n/gone;/new\r\n/bad;ftp://x\r\n`], "map.csv");
    const page = await read(
      await fill("/start?mode=redirect_map", { file, base: site.origin, skip_rejected: "on", rate: "100" }),
    );
    expect(page.text).toContain("Line 4");
    const path = page.all("main a")[0].getAttribute("href");
    await followCrawl(path.split("/").at(-1)).ended();
    expect((await open(`${path}/redirects`)).all("td .badge").map((badge) => badge.textContent)).toEqual([
      "OK",
      "Not redirected",
    ]);
  });

  it("reads back the lines and pairs that it wrote", () => {
    const groups = [
      {
        fields: [
          { name: "a.lines", kind: "lines" },
          { name: "pairs", kind: "pairs" },
        ],
      },
    ];
    const line = fc.stringMatching(/^[!-~]([ -~]*[!-~])?$/);
    const request = fc.record({
      a: fc.record({ lines: fc.array(line, { minLength: 1 }) }),
      pairs: fc.dictionary(fc.stringMatching(/^[a-z-]+$/), line, { minKeys: 1 }),
    });
    fc.assert(
      fc.property(request, (given) => void expect(readFields(groups, writeFields(groups, given))).toEqual(given)),
    );
  });

  it("keeps a schedule's secrets through an edit, until they are removed", async () => {
    const site = openSite({});
    const typed = {
      "crawl.url": site.origin,
      "crawl.max_depth": "2",
      "crawl.headers": "X-Key: hunter2",
      "webhook.url": "https://chat.example/hunter2",
    };
    const id = idOf(await fill("/schedules/new", typed));
    const edit = `/schedules/${id}/edit`;
    expect((await open(edit)).source).not.toContain("hunter2");
    await fill(edit, { "crawl.max_depth": "", name: "Weekly" });
    expect(await api("GET", `/v1/schedules/${id}`)).toMatchObject({
      name: "Weekly",
      crawl: { max_depth: null, header_names: ["X-Key"] },
      webhook: { origin: "https://chat.example" },
    });
    await fill(edit, { "remove.headers": "on", "remove.webhook": "on" });
    expect(await api("GET", `/v1/schedules/${id}`)).toMatchObject({ crawl: { header_names: [] }, webhook: null });
  });

  it("marks the URL of a schedule that is moved to Andante's own address", async () => {
    const id = idOf(await fill("/schedules/new", { "crawl.url": openSite({}).origin }));
    const page = await read(await fill(`/schedules/${id}/edit`, { "crawl.url": BASE }));
    expect(page.all(".fault").map((fault) => fault.textContent)).toEqual([expect.stringContaining("own address")]);
  });

  it("shows the URLs that IndexNow rejected, and withdraws them", async () => {
    const site = await register((_, { urlList }) => (urlList.some((url) => url.endsWith("/p/1")) ? 422 : 200));
    await site.add(site.urls(2));
    await site.drain();
    await site.when(({ rejected, draining }) => rejected === 1 && !draining);
    const [ledger, withdrawal] = (await open(`/indexnow/${site.id}`)).all(".note a").map((a) => a.getAttribute("href"));
    expect((await open(ledger)).all("tbody tr").map((row) => row.textContent)).toEqual([
      expect.stringMatching(/\/p\/1.*422.*Rejected/),
    ]);
    await site.add([`${site.origin}/later`]);
    expect((await read(await fill(withdrawal, {}))).text).toContain("1 URL withdrawn");
    expect(await site.pendingPaths()).toEqual(["/later"]);
  });

  it("withdraws a row of the ledger, pasted paths, or the whole queue", async () => {
    const site = await register();
    await site.add(site.urls(4));
    const path = `/indexnow/${site.id}`;
    await fill((await open(`${path}/urls`)).all("td a[href*=withdraw]")[0].getAttribute("href"), {});
    const page = await read(await fill(`${path}/withdraw`, { list: "/p/2\r\n/never-queued" }));
    expect(page.text).toContain("Not in the queue: 1.");
    expect(await site.pendingPaths()).toEqual(["/p/1", "/p/3"]);
    await fill(`${path}/withdraw?which=pending`, {});
    expect(await site.pendingPaths()).toEqual([]);
  });

  it("lets the key file follow a new key", async () => {
    const site = openSite({});
    const id = idOf(await fill("/indexnow/new", { origin: site.origin }));
    await fill(`/indexnow/${id}/settings`, { key: "a-new-key" });
    expect((await api("GET", `/v1/indexnow/sites/${id}`)).key_location).toBe(`${site.origin}/a-new-key.txt`);
  });
});

describe("what the pages say", () => {
  it("explains a hold, marks it on the chart, and offers a retry afterwards", async () => {
    const site = openSite(catalogue(5, (index) => (index === 0 ? refused("600") : undefined)));
    const crawl = await startCrawl({ url: site.origin, rate: 8, retry_after_cap_s: 600 });
    await vi.waitUntil(async () => (await crawl.journal({ event: "hold" })).length > 0, 50_000);
    const held = await open(`/crawls/${crawl.id}`);
    expect(held.text).toContain("Waiting, as the site asked");
    expect(held.all(".plot .hold, .plot .step circle, .plot .refusal line")).toHaveLength(3);
    await send("POST", `/crawls/${crawl.id}/stop`);
    await crawl.ended();
    expect((await open(`/crawls/${crawl.id}/findings`)).text).toMatch(/This audit is partial.*Retry what was refused/);
  });

  it("gives the line of robots.txt that blocked a URL", async () => {
    const site = openSite({ "/": html(["/basket"]), "/robots.txt": text("User-agent: *\nDisallow: /basket") });
    const { id } = await crawlToEnd({ url: site.origin });
    expect((await open(`/crawls/${id}/url?url=${site.origin}/basket`)).text).toContain("line 2: Disallow: /basket");
  });

  it("puts an overdue site first, and never in green, though its last crawl was complete", async () => {
    const site = openSite({ "/": html() });
    await crawlToEnd({ url: site.origin });
    const { id } = await api("POST", "/v1/schedules", { cron: "0 3 * * *", crawl: { url: site.origin } });
    await env.DB.prepare("UPDATE schedules SET next_run_at = 1 WHERE id = ?").bind(id).run();
    const page = await open("/");
    const tones = page.all("tbody .badge").map((badge) => badge.className);
    expect(page.all(`[id="site-${new URL(site.origin).host}"] .badge.bad`)[0].textContent).toBe("Overdue");
    expect(tones.lastIndexOf("badge bad")).toBe(tones.filter((tone) => tone === "badge bad").length - 1);
    const cause = page.all(`[id="site-${new URL(site.origin).host}"] .badge`)[0].parentNode.getAttribute("href");
    expect((await open(cause)).text).toMatch(/A run is overdue.*cron trigger/);
  });

  it("says on a schedule's page why its last run fell short", async () => {
    const site = openSite({ "/robots.txt": text("User-agent: *\nDisallow: /") });
    const { id } = await api("POST", "/v1/schedules", { cron: "@yearly", crawl: { url: site.origin, rate: 100 } });
    await followCrawl((await api("POST", `/v1/schedules/${id}/run`)).id).ended();
    expect((await open(`/schedules/${id}`)).text).toMatch(/The last run is partial.*robots.txt forbids 1 URL/);
  });

  it("reads Home in four queries, whose rows do not grow with a site's history", async () => {
    async function measure() {
      const cost = { queries: 0, rows: 0 };
      const counting = (statement) => ({
        bind: (...values) => counting(statement.bind(...values)),
        async all() {
          const result = await statement.all();
          cost.queries++;
          cost.rows += result.meta.rows_read;
          return result;
        },
      });
      const DB = { prepare: (sql) => counting(env.DB.prepare(sql)) };
      expect((await worker.fetch(new Request(BASE, { headers: { cookie } }), { ...env, DB })).status).toBe(200);
      return cost;
    }
    const { id } = await crawlToEnd({ url: openSite({ "/": html() }).origin });
    const before = await measure();
    await env.DB.prepare(
      `INSERT INTO crawls (id, host, created_at, state, view)
       SELECT 'old' || value, host, value, state, view FROM crawls, json_each(?) WHERE crawls.id = ?`,
    )
      .bind(JSON.stringify(range(500)), id)
      .run();
    const after = await measure();
    expect(after.queries).toBe(4);
    expect(after.rows).toBeLessThan(before.rows + 10);
  });
});
