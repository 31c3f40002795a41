import { createWriteStream } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { selectFields } from "./fields.js";

const { url, rate, concurrency, home, output } = JSON.parse(process.argv[2]);
const { CheerioCrawler, Configuration, log } = createRequire(join(home, "package.json"))("@crawlee/cheerio");

const file = createWriteStream(output);
const seen = new Set([url]);

async function requestHandler({ $, request, response, addRequests }) {
  const fields = { url: request.url, status: response.statusCode, ...selectFields($, request.url) };
  file.write(`${JSON.stringify(fields)}\n`);
  // Cheaper than `enqueueLinks`, which builds a request for each link before it looks for it in the queue.
  const fresh = fields.links.map(([target]) => target).filter((target) => !seen.has(target) && seen.add(target));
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
