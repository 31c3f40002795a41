import { env } from "cloudflare:workers";
import { describe, expect, it } from "vitest";
import { OUTCOME_HEADER, STATUS_HEADER } from "../../src/net/relay-protocol";
import { request } from "../../src/net/request";
import { readSettings } from "../../src/platform/settings";
import { openRelay } from "../kit/relay";
import { startCrawl } from "../kit/service";
import { catalogue, moved, openSite, refused } from "../kit/web";

const send = (url, { proxy = "office", relayUrl, timeoutMs = 20_000 } = {}) => {
  const PROXIES = relayUrl ? JSON.stringify({ office: { url: relayUrl, secret: "unused" } }) : env.PROXIES;
  return request(readSettings({ PROXIES }), { url, proxy, timeoutMs, allowPrivate: false });
};

describe("the hop to a relay", () => {
  it.each([301, 404, 429, 503, 999])("hands over the site's %i with the site's headers only", async (status) => {
    openRelay();
    const site = openSite({ "/": { status, headers: { "retry-after": "7" }, body: "from the site" } });
    const answer = await send(`${site.origin}/`);
    expect(answer).toMatchObject({ kind: "response", status });
    expect(Object.fromEntries(answer.headers)).toEqual({
      "content-type": "text/html; charset=utf-8",
      "retry-after": "7",
    });
    expect(new TextDecoder().decode(await answer.body.bytes(100))).toBe("from the site");
    expect(site.hits.map((hit) => hit.headers.via)).toEqual(["office"]);
  });

  it("reports a site's silence as the site's", async () => {
    openRelay();
    const site = openSite(() => "reset");
    expect(await send(site.origin)).toMatchObject({ kind: "network_error", isTimeout: false });
  });

  it.each([
    ["drops the connection", "reset", /could not be reached/],
    ["hangs", { delay: 50_000 }, /did not answer in time/],
    ["is replaced by a gateway's 502", { status: 502 }, /is down/],
    ["is unreachable from Cloudflare", { status: 530 }, /is down/],
    ["is behind a gateway that limits it", refused("60"), /is down/],
    ["redirects", moved("https://elsewhere.example/"), /is down/],
    ["is some other web server", { body: "Welcome" }, /URL is wrong/],
    ["gives no status", { headers: { "andante-outcome": "response" } }, /not a relay's reply/],
  ])("blames a relay that %s, and sends nothing directly", async (_, reply, cause) => {
    const site = openSite({ "/": { body: "direct" } });
    const exchange = await send(site.origin, { relayUrl: openSite(() => reply).origin, timeoutMs: 100 });
    expect(exchange).toMatchObject({ kind: "relay_error", message: expect.stringMatching(cause) });
    expect(exchange.message).toContain('"office"');
    expect(site.hits).toEqual([]);
  });

  it("names the relay when a body breaks off, which either it or the site may have caused", async () => {
    const relay = openSite(() => ({
      headers: { [OUTCOME_HEADER]: "response", [STATUS_HEADER]: "200" },
      body: new ReadableStream({ pull: (controller) => controller.error(new Error("Network connection lost.")) }),
    }));
    const answer = await send("https://site.example/", { relayUrl: relay.origin });
    await answer.body.bytes(100);
    expect(answer.body.error).toMatch(/^The connection through the relay "office" failed/);
  });

  it("sends nothing once the relay has left the settings", async () => {
    const site = openSite({});
    expect(await send(site.origin, { proxy: "home" })).toEqual({
      kind: "relay_error",
      message: 'The relay "home" is not in the PROXIES setting',
    });
    expect(site.hits).toEqual([]);
  });

  it("does not send the secret over plain HTTP", async () => {
    const relay = openSite({}, "http://plain-relay.example");
    expect((await send("https://site.example/", { relayUrl: relay.origin })).message).toMatch(/needs an https URL/);
    expect(relay.hits).toEqual([]);
  });
});

describe("a crawl through a relay", () => {
  it("fails in the relay's name when that goes down, sends nothing directly, and completes after a resume", async () => {
    const relay = openRelay();
    const site = openSite(
      catalogue(6, (index) => {
        if (index === 1) relay.isDown = true;
      }),
    );
    const crawl = await startCrawl({ url: site.origin, proxy: "office", concurrency: 1 });
    const failed = await crawl.ended();
    expect(failed).toMatchObject({
      state: "failed",
      error: { code: "relay_unreachable", message: expect.stringMatching(/^The relay "office" /) },
      counts: { network_error: 0, pending: 4 },
    });

    relay.isDown = false;
    await expect(crawl.resume({ proxy: null })).rejects.toThrow(/422.*proxy/);
    await crawl.resume();
    expect(await crawl.ended()).toMatchObject({ state: "finished", coverage: { complete: true, pages_audited: 7 } });
    expect(site.paths()).toHaveLength(7);
    expect(new Set(site.hits.map(({ headers }) => headers.via))).toEqual(new Set(["office"]));
    expect(await crawl.journal({ event: "start" })).toMatchObject([{ egress: "office" }]);
  });
});
