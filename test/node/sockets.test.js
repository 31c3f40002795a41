// What only real sockets show: host names, codings, and answers that break off. Every request of the Worker, whatever
// its host, goes to one server on loopback.
import { randomBytes } from "node:crypto";
import { brotliCompressSync, deflateSync, gzipSync } from "node:zlib";
import { beforeAll, describe, expect, it } from "vitest";
import { listen } from "./kit/sites";
import { startWorker } from "./kit/worker";

const sites = new Map();
let web;
let service;

beforeAll(async () => {
  web = await listen((hit, response) => {
    hit.origin = `${hit.headers["x-forwarded-proto"]}://${hit.headers.host}`;
    return sites.get(hit.origin)?.(hit, response);
  });
  const external = { address: `127.0.0.1:${web.port}`, http: { forwardedProtoHeader: "x-forwarded-proto" } };
  service = await startWorker({ outboundService: { external } });
});

const page = (title, links = []) =>
  `<!doctype html><html lang="en"><head><title>${title}</title></head><body><main><h1>${title}</h1>
  <p>All about ${title}.</p>${links.map((href) => `<a href="${href}">On</a>`).join("")}</main></body></html>`;

const plain = (body) => ({ body, headers: { "content-type": "text/plain" } });
const pathsAt = (origin) => web.hits.filter((hit) => hit.origin === origin).map(({ path }) => path);

describe.concurrent("a site on both www and the bare host", () => {
  it("is one site, with a robots.txt for each host, and is told that it answers twice", async () => {
    const [bare, www] = ["https://both-hosts.com", "https://www.both-hosts.com"];
    const pages = {
      "/": page("Home", ["/tea", `${www}/tea`, `${www}/cups`]),
      "/tea": page("Tea"),
      "/cups": page("Cups"),
    };
    const respond = ({ path }) => pages[path] && { body: pages[path] };
    sites.set(bare, respond);
    sites.set(www, (hit) => (hit.path === "/robots.txt" ? plain("User-agent: *\nDisallow: /cups") : respond(hit)));
    const crawl = await service.crawlToEnd({ url: bare, sitemaps: true });

    expect(crawl.result.coverage).toMatchObject({ complete: true, pages_audited: 3 });
    expect(crawl.result.origins.map(({ origin }) => origin)).toEqual([bare, www]);
    expect(crawl.result.external.discovered).toBe(0);
    expect(pathsAt(www).filter((path) => ["/robots.txt", "/cups"].includes(path))).toEqual(["/robots.txt"]);
    expect((await crawl.list("findings")).map(({ rule }) => rule)).toContain("url_variant_duplicate");
  });

  it("is crawled where its start redirects, and its password goes along", async () => {
    const [bare, www] = ["https://one-host.com", "https://www.one-host.com"];
    sites.set(bare, ({ path }) => ({ status: 301, headers: { location: www + path } }));
    const pages = { "/": page("Home", ["/tea"]), "/tea": page("Tea") };
    sites.set(www, ({ path, headers }) =>
      headers.authorization ? pages[path] && { body: pages[path] } : { status: 401 },
    );
    const crawl = await service.crawlToEnd({ url: bare, sitemaps: true, basic_auth: { username: "a", password: "b" } });

    expect(crawl.result.coverage).toMatchObject({ complete: true, pages_audited: 2 });
    expect((await crawl.list("findings")).map(({ rule }) => rule)).not.toContain("url_variant_duplicate");
  });
});

const SHELF = page("Shelf", ["/tea"]);
const packed = (coding, body) => () => ({ body, headers: { "content-encoding": coding } });
/** The shelf, with its link past the first `bytes` of text that packs badly. */
const longShelf = (bytes) => SHELF.replace("<p>", `<p>${randomBytes(bytes).toString("base64").slice(0, bytes)} `);
const BLOCK = 65_536;
const half = (bytes) => bytes.subarray(0, bytes.length / 2);

/** Writes to the socket itself, and closes it. */
const raw = (head, body) => (response) => {
  response.socket.end(`HTTP/1.1 200 OK\r\ncontent-type: text/html\r\n${head}\r\n\r\n${body}`);
  return "taken";
};

function afterEarlyHints(response) {
  response.writeEarlyHints({ link: "</style.css>; rel=preload; as=style" });
  return { body: SHELF };
}

let siteCount = 0;

/** Crawls a site whose shelf is the only way to its tea. */
function crawlShelf(respond) {
  const origin = `https://shelf-${++siteCount}.example`;
  const pages = { "/": page("Home", ["/shelf"]), "/tea": page("Tea") };
  sites.set(origin, ({ path }, response) =>
    path === "/shelf" ? respond(response) : pages[path] && { body: pages[path] },
  );
  return service.crawlToEnd({ url: origin });
}

describe.concurrent("a page", () => {
  it.each([
    ["in gzip", packed("gzip", gzipSync(SHELF))],
    ["in brotli", packed("br", brotliCompressSync(SHELF))],
    ["of exactly one block", () => ({ body: longShelf(BLOCK - SHELF.length - 1) })],
    ["of several blocks in gzip", packed("gzip", gzipSync(longShelf(3 * BLOCK)))],
    ["of several blocks in brotli", packed("br", brotliCompressSync(longShelf(3 * BLOCK)))],
    ["under a coding that means nothing", packed("UTF-8", SHELF)],
    ["that ends with its connection", raw("connection: close", SHELF)],
  ])("%s is read", async (_, respond) => {
    expect((await crawlShelf(respond)).result.coverage).toMatchObject({ complete: true, pages_audited: 3 });
  });

  it.each([
    ["after 103 Early Hints", afterEarlyHints, "unexpected_status"],
    ["in deflate", packed("deflate", deflateSync(SHELF)), "not_unpacked"],
    ["in GZIP", packed("GZIP", gzipSync(SHELF)), "not_unpacked"],
    ["in two codings", packed("gzip, br", brotliCompressSync(gzipSync(SHELF))), "not_unpacked"],
    ["packed twice", packed("gzip", gzipSync(gzipSync(SHELF))), "not_unpacked"],
    ["in half its gzip", packed("gzip", half(gzipSync(SHELF))), "broken_off"],
    ["in half its brotli", packed("br", half(brotliCompressSync(SHELF))), "broken_off"],
    ["that is not the gzip it claims", packed("gzip", SHELF), "broken_off"],
    ["shorter than its length", raw("content-length: 5000", "<title>Shelf</title>"), "broken_off"],
    ["cut after a whole block", raw(`content-length: ${2 * BLOCK}`, SHELF.padEnd(BLOCK)), "broken_off"],
    ["in several blocks of half its gzip", packed("gzip", half(gzipSync(SHELF + longShelf(5 * BLOCK)))), "broken_off"],
    ["that is cut just past 5 MB", raw("content-length: 6000000", SHELF.padEnd(80 * BLOCK + 1000)), "over_limit"],
    ["without its last chunk", raw("transfer-encoding: chunked", "14\r\n<title>Shelf</title>\r\n"), "broken_off"],
    ["cut with its connection", raw("connection: close", SHELF.slice(0, 110)), "broken_off"],
  ])("%s is unread", async (_, respond, reason) => {
    const { coverage } = (await crawlShelf(respond)).result;
    expect(coverage).toMatchObject({ complete: false, unread_by_reason: { [reason]: 1 } });
  });

  it("in windows-1252 has its queries sent as a browser sends them", async () => {
    const origin = "https://carta.example";
    const body = Buffer.from(page("Carta", ["/menú?plato=caña"]), "latin1");
    sites.set(origin, ({ path }) =>
      path === "/" ? { body, headers: { "content-type": "text/html; charset=windows-1252" } } : null,
    );
    await service.crawlToEnd({ url: origin });
    expect(pathsAt(origin)).toContain("/men%C3%BA?plato=ca%F1a");
  });
});
