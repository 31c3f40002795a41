import { beforeAll, describe, expect, it } from "vitest";
import { RULES } from "../../src/audit/rules";
import { crawlToEnd, list } from "../kit/service";
import { html, openSite, text } from "../kit/web";
import { CASES, ORIGIN, page, ROOT_CASES } from "./page-rule-cases";

const IDS = RULES.filter(({ scope, group }) => scope === "page" && !["robots", "sitemaps"].includes(group)).map(
  ({ id }) => id,
);

async function audit(options) {
  const crawl = await crawlToEnd({ external_links: false, ...options });
  const findings = (await list(`${crawl.path}/findings`)).filter(({ rule }) => IDS.includes(rule));
  const at = (url) => findings.filter((finding) => finding.url === url);
  return { settled: (await crawl.urls()).map(({ url }) => url), at, rulesAt: (url) => at(url).map(({ rule }) => rule) };
}

/** Gives each case its URL. `shows` is undefined for a page that must pass. */
function layOut(cases, urlOf) {
  return Object.entries(cases).flatMap(([rule, { fires, passes }]) => {
    const place = (name, index, given, shows) => {
      const url = urlOf(`${rule}-${name}`.replaceAll("_", "-"), index, given) + (given.suffix ?? "");
      const parts = typeof given === "function" ? given(url) : given;
      return { rule, url, shows, ...parts, reply: parts.isReset ? "reset" : page(url, parts) };
    };
    return [
      ...fires.map(([given, shows], index) => place("fires", index, given, shows)),
      ...passes.map((given, index) => place("passes", index, given)),
    ];
  });
}

function judge(pages, crawl) {
  let result;
  beforeAll(async () => {
    result = await crawl();
  }, 60_000);

  it.each([...new Set(pages.map(({ rule }) => rule))])("%s fires on its faults, and not on what is like them", (id) => {
    for (const { url, shows } of pages.filter(({ rule }) => rule === id)) {
      expect(result.settled).toContain(url);
      const messages = result.at(url).flatMap(({ rule, message }) => (rule === id ? [message] : []));
      expect(messages, url).toEqual(shows ? [expect.stringContaining(shows)] : []);
    }
  });
  return () => result;
}

describe("the page rules, on a crawled site", () => {
  const pages = layOut(CASES, (name, index) => `${ORIGIN}/${name}/${index}`);
  const result = judge(pages, () => {
    const body = pages.map(({ url, isEmbedded }) => (isEmbedded ? `<img src="${url}">` : `<a href="${url}">Case</a>`));
    openSite(
      {
        ...Object.fromEntries(pages.map(({ url, reply }) => [url.slice(ORIGIN.length), reply])),
        "/": html(["/sound"], { body: body.join("") }),
        "/sound": page(`${ORIGIN}/sound`, {}),
        "/a.gif": text("GIF89a", "image/gif"),
      },
      ORIGIN,
    );
    openSite({}, "http://rules.example");
    return audit({ url: ORIGIN });
  });

  it("find nothing on a sound page", () => {
    expect(result().settled).toContain(`${ORIGIN}/sound`);
    expect(result().at(`${ORIGIN}/sound`)).toEqual([]);
  });

  it.each([
    ["a challenge", "bot-challenge-fires/1", ["bot_challenge"]],
    ["a JavaScript shell", "content-needs-javascript-fires/0", ["content_needs_javascript"]],
    ["an error page in an image's place", "content-type-wrong-fires/1", ["content_type_wrong"]],
    ["a linked 404, which is a broken link", "access-denied-passes/0", []],
  ])("give one finding at most for %s", (_, path, rules) => {
    expect(result().rulesAt(`${ORIGIN}/${path}`)).toEqual(rules);
  });
});

describe("the page rules, on a list of origins", () => {
  const pages = layOut(ROOT_CASES, (name, index, { scheme = "https" }) => `${scheme}://${name}-${index}.example/`);
  judge(pages, () => {
    for (const { url, reply } of pages) openSite({ [new URL(url).pathname]: reply }, new URL(url).origin);
    return audit({ urls: pages.map(({ url }) => url) });
  });
});

describe("the page rules", () => {
  it("each have their cases", () => {
    expect(Object.keys({ ...CASES, ...ROOT_CASES }).sort()).toEqual(IDS.toSorted());
  });

  it("judge a hidden staging site as they will judge it in production", async () => {
    const staged = (path, parts) =>
      page(`https://live.example${path}`, {
        head: `<meta name="robots" content="index, follow"><meta property="og:url" content="https://live.example${path}">`,
        headers: { "x-robots-tag": "noindex, nofollow" },
        ...parts,
      });
    const { origin } = openSite({
      "/": staged("/", { nav: '<a href="https://live.example/untitled">Onward</a>' }),
      "/untitled": staged("/untitled", { title: "" }),
    });
    const { rulesAt } = await audit({ url: origin, staging_for: "https://live.example" });
    expect(rulesAt(`${origin}/`).sort()).toEqual(["hsts_missing", "security_headers_missing"]);
    expect(rulesAt(`${origin}/untitled`)).toEqual(["title_missing"]);
  });
});
