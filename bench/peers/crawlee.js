import { createWriteStream } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

const { url, rate, concurrency, home, output } = JSON.parse(process.argv[2]);
const { CheerioCrawler, Configuration, log } = createRequire(join(home, "package.json"))("@crawlee/cheerio");

const file = createWriteStream(output);
const seen = new Set([url]);

async function requestHandler({ $, request, response, addRequests }) {
  const absolute = (href) => new URL(href, request.url).href;
  const links = $("a[href]")
    .toArray()
    .map((anchor) => [absolute(anchor.attribs.href), $(anchor).text()]);
  const fields = {
    url: request.url,
    status: response.statusCode,
    title: $("title").text(),
    description: $("meta[name=description]").attr("content"),
    h1: $("h1").first().text(),
    canonical: absolute($("link[rel=canonical]").attr("href")),
    links,
  };
  file.write(`${JSON.stringify(fields)}\n`);
  // Cheaper than `enqueueLinks`, which builds a request for each link before it looks for it in the queue.
  const fresh = links.map(([target]) => target).filter((target) => !seen.has(target) && seen.add(target));
  if (fresh.length > 0) await addRequests(fresh);
}

log.setLevel(log.LEVELS.OFF);
await new CheerioCrawler(
  {
    requestHandler,
    respectRobotsTxtFile: true,
    minConcurrency: concurrency,
    maxConcurrency: concurrency,
    ...(rate && { maxRequestsPerMinute: rate * 60 }),
  },
  new Configuration({ persistStorage: false }),
).run([url]);
