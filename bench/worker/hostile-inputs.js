// For each reader, the inputs that would show up work which grows faster than their size.
// `make(bytes)` builds one, and gives the function to time. `bytes` is the larger size, at or near the reader's limit.
import { readRetryAfterMs } from "../../src/pacing/retry-after";
import { readResponse } from "../../src/parse/page/read-response";
import { robotsText } from "../../src/parse/robots/lines";
import { parseRobots } from "../../src/parse/robots/robots";
import { readRedirectMap } from "../../src/parse/sheet/redirects/redirect-map";
import { readUrlList } from "../../src/parse/sheet/url-list";
import { readSitemap } from "../../src/parse/sitemap/sitemap";
import { matchesAny } from "../../src/parse/url/patterns";
import { Problem } from "../../src/platform/problem";

const SITE = "https://shop.example";
const CHUNK_BYTES = 65_536;

const encode = (text) => new TextEncoder().encode(text);
const repeated = (piece, bytes) => piece.repeat(Math.floor(bytes / piece.length));

function numbered(piece, bytes) {
  let text = "";
  for (let index = 0; text.length < bytes; index++) text += piece(index);
  return text;
}

function page(html, extract) {
  const headers = new Headers({ "content-type": "text/html; charset=utf-8" });
  const input = { url: `${SITE}/`, status: 200, headers, body: encode(html), isCut: false, now: 0, extract };
  return () => readResponse(input);
}

function sitemap(text) {
  const bytes = encode(text);
  async function* chunks() {
    for (let start = 0; start < bytes.length; start += CHUNK_BYTES) yield bytes.subarray(start, start + CHUNK_BYTES);
  }
  return () => readSitemap(chunks(), { now: 0, onEntries: async () => {} });
}

function sheet(read, text) {
  const bytes = encode(text);
  return () => {
    try {
      read(bytes, "text/csv");
    } catch (error) {
      // A refusal that names the cause is a proper answer.
      if (!(error instanceof Problem)) throw error;
    }
  };
}

function robots(rules) {
  const bytes = encode(`User-agent: *\n${rules}`);
  return () => parseRobots(robotsText(bytes)).check(`${SITE}/${"a".repeat(2000)}`, "Andante");
}

function patterns(bytes) {
  const list = Array.from({ length: 100 }, () => `/${repeated("*a", bytes / 4)}*b`);
  return () => matchesAny(list)(`${SITE}/${"a".repeat(bytes)}`);
}

function retryAfter(value) {
  const headers = new Headers({ "retry-after": value });
  return () => readRetryAfterMs(headers, 0);
}

const cases = (reader, bytes, inputs) =>
  Object.entries(inputs).map(([input, make]) => ({ reader, input, bytes, make }));

export const HOSTILE_INPUTS = [
  ...cases("Page", 5e6, {
    "unclosed tags": (bytes) => page(repeated("<div>", bytes)),
    "stray close tags, deep down": (bytes) => page("<div>".repeat(500) + repeated("</b>", bytes)),
    "one tag of attributes": (bytes) => page(`<a ${numbered((index) => `a${index}=1 `, bytes)}>`),
    "long names, all different": (bytes) => page(numbered((index) => `<p ${`${index}`.padEnd(32, "_")}>`, bytes)),
    "distinct links": (bytes) => page(numbered((index) => `<a href="../${index}">${"word ".repeat(18)}</a>`, bytes)),
    "entities in a title": (bytes) => page(`<title>${repeated("&amp;&#x41;&no", bytes)}`),
    "one srcset": (bytes) => page(`<img srcset="${repeated(",a", bytes)}">`),
    "nested JSON-LD": (bytes) => page(`<script type="application/ld+json">${repeated("[", bytes)}</script>`),
  }),
  ...cases("Page", 200_000, {
    "sibling selectors": (bytes) => page(`<ul>${repeated("<li>a</li>", bytes)}`, { found: "li ~ li:last-child" }),
  }),
  ...cases("Sitemap", 50e6, {
    "short entries": (bytes) =>
      sitemap(`<urlset>${numbered((index) => `<url><loc>${SITE}/${index}</loc></url>`, bytes)}`),
    "unclosed tags": (bytes) => sitemap(`<urlset>${repeated("<url>", bytes)}`),
    "an endless comment": (bytes) => sitemap(`<urlset><!--${repeated("a", bytes)}`),
    "blank lines": (bytes) => sitemap(`${SITE}/${repeated(" \n", bytes)}`),
  }),
  ...cases("URL list", 10e6, {
    "long rows": (bytes) =>
      sheet(
        readUrlList,
        numbered((index) => `${SITE}/${index}${",a".repeat(45)}\n`, bytes),
      ),
    "an open quote": (bytes) => sheet(readUrlList, `${SITE}/\n"${repeated('a,""\n', bytes)}`),
  }),
  ...cases("Redirect map", 10e6, {
    "runs of spaces": (bytes) => sheet(readRedirectMap, repeated(`${SITE}/a${" ".repeat(2000)}-> ${SITE}/b\n`, bytes)),
    "one line of arrows": (bytes) => sheet(readRedirectMap, `${SITE}/a${repeated(" ->", bytes)}`),
  }),
  ...cases("robots.txt", 500_000, {
    "rules full of *": (bytes) => robots(numbered((index) => `Disallow: /${"*a".repeat(40)}*${index}\n`, bytes)),
    "rules that all match": (bytes) => robots(repeated(`Disallow: /${"*a".repeat(40)}\n`, bytes)),
  }),
  ...cases("Patterns", 2000, { "100 patterns full of *": patterns }),
  ...cases("Retry-After", 128_000, { "digits, then a letter": (bytes) => retryAfter(`${repeated("1", bytes)}x`) }),
];
