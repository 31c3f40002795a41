import fc from "fast-check";
import { deflateSync, gzipSync, zlibSync } from "fflate";
import { describe, expect, it } from "vitest";
import { findFileFault, isChallengeHeader } from "../../src/parse/page/read-response";
import { openFacts } from "../../src/parse/page/stored-facts";
import { ORIGIN, read, words } from "../kit/reading";

const faultOf = (body, options) => read(body, options).facts.fault?.kind;
const bytesOf = (text) => new TextEncoder().encode(text);
const page = (body, head = "") => `<!doctype html><html><head>${head}</head><body>${body}</body></html>`;

describe("a page with a script", () => {
  const scripted = (body, head = "") =>
    page(body, `<title>Shop</title><script type="module" src="/app.js"></script>${head}`);
  const menu = Array.from({ length: 40 }, (_, index) => `<a href="/${index}">Shelf ${index}</a>`).join("");

  it.each([
    ["an empty mount point", '<div id="app"></div>'],
    ["a placeholder", '<div id="root">Loading…</div>'],
    ["a placeholder in another language", '<div id="root"><p>Vänta lite...</p></div>'],
    ["a placeholder as a heading", "<main><h1>Loading...</h1></main>"],
    ["a spinner", '<div id="__next"><div class="spinner"><svg></svg></div></div>'],
    ["a plea for JavaScript", '<noscript>You need to enable JavaScript.</noscript><div id="root"></div>'],
    [
      "a header and a footer",
      `<header><h1>Shop</h1>${menu}</header><div id="root"></div><footer>${words(80)}</footer>`,
    ],
    ["a menu that is not marked as one", `<div>${menu}</div><div id="root"></div>`],
    ["a cookie notice", `<div id="root"></div><div>${words(30)}</div>`],
    ["a long notice before its mount point", `<div>${words(60)}</div><div id="root"><main><svg></svg></main></div>`],
    ["a long notice before its component", `<p>${words(60)}</p><shop-page><main><h1>Shoes</h1></main></shop-page>`],
    ["49 words beside its mount point", `<main><p>${words(49)}</p><div id="root"></div></main>`],
    ["an empty <main>", `<nav>${menu}</nav><main></main>`],
    ["a mount point of any name", '<header><a href="/">Shop</a></header><div id="storefront"></div>'],
    ["a custom element", "<shop-app></shop-app>"],
    ["a heading for a component's slot", "<my-element><h1>Get started</h1></my-element>"],
    ["a few words for a slot, under a menu", `<nav>${menu}</nav><my-element><p>This is child content</p></my-element>`],
    ["nothing at all", ""],
  ])("is empty without JavaScript if it has only %s", (_, body) =>
    expect(faultOf(scripted(body))).toBe("needs_javascript"),
  );

  it.each([
    ["one sentence", "<p>Back soon.</p>"],
    ["50 words beside a mount point", `<main><p>${words(50)}</p><div id="root"></div></main>`],
    ["a sentence about loading", "<p>The loading bay is open from nine.</p>"],
    ["an ellipsis", "<h1>Coming soon...</h1>"],
    [
      "a heading, a sentence and a widget",
      '<h1>Contact</h1><p>Ring us on weekdays until five.</p><div id="app"></div>',
    ],
    ["text that was rendered into its mount point", '<div id="root"><p>Hello</p></div>'],
    ["links in its mount point", '<div id="app"><a href="/a"><img src="/a.png"></a></div>'],
    ["a heading and a sentence in a custom element", "<x-card><h1>Thanks</h1><p>Message sent.</p></x-card>"],
    ["a heading beside a custom element", "<h1>Contact</h1><x-button>Ring us</x-button>"],
    ["a custom element inside its heading", "<h1><x-glow>Contact</x-glow></h1>"],
    ["a heading that the server rendered", '<app-root ng-version="19"><h1>Hello</h1></app-root>'],
    ["a heading in an island", "<astro-island><h1>Hello</h1></astro-island>"],
    ["one picture", '<main><img src="/a.png" alt=""></main>'],
    ["one frame", '<iframe src="/map"></iframe>'],
    ["a form", '<form><input name="q"></form>'],
    ["a header alone", "<header><h1>Ann Oak</h1><p>Joiner</p></header>"],
    ["a shadow root", '<shop-app><template shadowrootmode="open"><p>Oak desks</p></template></shop-app>'],
    ["a streamed part", `<main><template id="B:0"></template>Loading...</main><div hidden id="S:0">${words(60)}</div>`],
  ])("is read if it has %s", (_, body) => expect(faultOf(scripted(body))).toBeUndefined());

  it("is read if it only sends the visitor on, or if its script is data", () => {
    const stub = scripted("", '<meta http-equiv="refresh" content="0; url=/new">');
    const data = page('<div id="root"></div><script type="application/json">{}</script>');
    expect([faultOf(stub), faultOf(data)]).toEqual([undefined, undefined]);
  });
});

describe("a bot challenge", () => {
  const MARKUP = [
    ["Anubis", '<script id="anubis_challenge" type="application/json">{}</script>'],
    ["Anubis", '<script src="/.within.website/x/cmd/anubis/static/js/main.mjs"></script>'],
    ["Akamai", '<div id="sec-if-cpt-container"></div>'],
    ["AWS WAF", "<script>window.awsWafCookieDomainList = ['a']; window.gokuProps = {}</script>"],
    ["Bunny Shield", '<script src="/.bunny-shield/assets/shield-challenge.js"></script>'],
    ["Cloudflare", "<script>(function(){window._cf_chl_opt={cvId:'3'}})()</script>"],
    ["DataDome", '<script src="https://ct.captcha-delivery.com/c.js"></script>'],
    ["DDoS-Guard", '<script src="/.well-known/ddos-guard/js-challenge/index.js"></script>'],
    ["HUMAN", '<div id="px-captcha"></div>'],
    ["Imperva", '<iframe src="/_Incapsula_Resource?CWUDNSAI=9"></iframe>'],
    ["Imunify360", '<form id="wsidchk-form"></form>'],
    ["SiteGround", '<meta http-equiv="refresh" content="0;/.well-known/sgcaptcha/?r=%2F">'],
    ["Sucuri", "<script>var s={},sucuri_cloudproxy_js='';</script>"],
  ];

  it.each(MARKUP)("by %s is known however much it says", (vendor, markup) => {
    expect(read(page(markup + words(300))).facts.fault).toEqual({
      kind: "bot_challenge",
      detail: expect.stringContaining(vendor),
    });
  });

  it.each(MARKUP)("by %s may be quoted in an article of any length", (_, markup) => {
    const quoted = `<pre>${markup.replaceAll("<", "&lt;")}</pre><script>push(${JSON.stringify(markup.replaceAll("<", "\\u003c"))})</script>`;
    expect([5, 300].map((count) => faultOf(page(`<h1>Walls</h1>${words(count)}${quoted}`)))).toEqual([
      undefined,
      undefined,
    ]);
  });

  it.each([
    "Just a moment...",
    "Vercel Security Checkpoint",
    "Please verify you are a human",
    "Checking your browser…",
  ])("is known by the title %j, on a short page alone", (title) => {
    expect([5, 300].map((count) => faultOf(page(words(count), `<title>${title}</title>`)))).toEqual([
      "bot_challenge",
      undefined,
    ]);
  });

  it("is not a form with a captcha, nor a policy that names a vendor", () => {
    const policy = '<meta http-equiv="Content-Security-Policy" content="frame-src https://geo.captcha-delivery.com/">';
    const form = '<h1>Contact</h1><label>Verify you are human</label><div class="cf-turnstile"></div>';
    expect([faultOf(page(form)), faultOf(page(words(200), policy))]).toEqual([undefined, undefined]);
  });

  it.each([
    [{ "x-amzn-waf-action": "captcha" }, true],
    [{ "sg-captcha": "challenge" }, true],
    [{ "x-datadome": "protected", "cf-ray": "1" }, false],
  ])("is known by the headers %j: %s", (headers, isChallenge) => {
    expect(isChallengeHeader(new Headers(headers))).toBe(isChallenge);
  });
});

describe("a page that breaks off", () => {
  const WHOLE = page(
    `<div><nav><a href="/a">One</a></nav><!-- <b> --><main><p>${words(20)}</p><script>go()</script></main></div>`,
    '<meta charset="utf-8"><title>Shop</title>',
  );

  it("is known wherever it is cut, save just inside <html> or <body>", () => {
    const missed = [...WHOLE].map((_, length) => WHOLE.slice(0, length)).filter((start) => !faultOf(start));
    expect(missed.map((start) => start.slice(-7))).toEqual([
      " html>".padStart(7, "e"),
      "><html>",
      "><body>",
      "></div>",
      "</body>",
      "/body><",
      "body></",
      "ody></h",
      "dy></ht",
      "y></htm",
      "></html",
    ]);
  });

  it.each([
    ["leaves out optional end tags", "<!doctype html><title>Shop</title><ul><li>One<li>Two</ul><p>Three"],
    ["forgets to close a <div>", page("<div><p>One")],
    ["has a long comment after its end", `${page("One")}<!-- ${words(500)} -->`],
    ["is a fragment", "<div>One < two"],
  ])("is not one that %s", (_, body) => expect(faultOf(body)).toBeUndefined());

  it("keeps the links that came before", () => {
    expect(read(WHOLE.slice(0, 200)).links).toMatchObject([{ url: `${ORIGIN}/a` }]);
  });
});

describe("a body that is not text", () => {
  const packed = bytesOf(page(words(300)));
  const zstd = Uint8Array.of(0x28, 0xb5, 0x2f, 0xfd, 0x20, 0x05, 0x29, 0, 0, ...bytesOf("<p>hi"));

  it.each([
    ["deflate", zlibSync(packed)],
    ["deflate", deflateSync(packed)],
    ["x-gzip", gzipSync(packed)],
    ["gzip", gzipSync(packed)],
    ["zstd", zstd],
    [null, gzipSync(packed)],
  ])("is not unpacked under the coding %s", (coding, body) => {
    expect(faultOf(body, { headers: { "content-encoding": coding } })).toBe("not_unpacked");
  });

  it("is not a page under a coding that means nothing, nor one in UTF-16", () => {
    const wide = Buffer.from(`\ufeff${page("Oak")}`, "utf16le");
    expect([faultOf(packed, { headers: { "content-encoding": "UTF-8" } }), faultOf(wide)]).toEqual([
      undefined,
      undefined,
    ]);
  });

  it("is never read as a page", () => {
    const noise = fc.uint8Array({ minLength: 200, maxLength: 400 }).map((bytes) => Uint8Array.of(0x89, 0, ...bytes));
    fc.assert(fc.property(noise, (body) => faultOf(body) === "unparsable"));
  });
});

it.each([
  ["User-agent: *\nDisallow: /px-captcha # é", undefined],
  ['<?xml version="1.0"?><urlset></urlset>', undefined],
  [page("Home"), "html_instead"],
  [page(`<div id="px-captcha"></div>${words(300)}`), "bot_challenge"],
])("in the place of robots.txt or a sitemap, %j is %s under any type", (body, kind) => {
  for (const type of ["text/plain", "text/html"]) {
    expect(findFileFault(`${ORIGIN}/robots.txt`, new Headers({ "content-type": type }), bytesOf(body))?.kind).toBe(
      kind,
    );
  }
});

describe("stored facts", () => {
  it("keep the format in which they were gathered, and gain their fault", () => {
    const first = JSON.stringify({ isChallenge: false, notIndexable: null, html: { shell: "#root" } });
    expect(openFacts(first)).toMatchObject({ format: 1, fault: { kind: "needs_javascript" } });
    const { facts } = read(page("Oak"));
    expect(openFacts(JSON.stringify(facts))).toEqual(facts);
  });

  it("are refused if a later version wrote them", () => {
    expect(() => openFacts('{"format": 99}')).toThrow(/Upgrade Andante/);
  });
});
