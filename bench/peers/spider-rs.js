import { createWriteStream } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { selectFields, streamFields } from "./fields.js";

const { url, rate, home, output, usesCheerio } = JSON.parse(process.argv[2]);
const require = createRequire(join(home, "package.json"));
const { Website } = require("@spider-rs/spider-rs");
// The slim build parses with htmlparser2, which is quicker than cheerio's default.
const cheerio = usesCheerio && require("cheerio/lib/slim");

// spider-rs hands over HTML, not fields.
const fieldsOf = (page) => ({
  url: page.url,
  status: page.statusCode,
  ...(cheerio ? selectFields(cheerio.load(page.content), page.url) : streamFields(page.content, page.url)),
});

const file = createWriteStream(output);
// It has no setting for concurrency, and sizes its own by the number of cores.
const website = new Website(url).withRespectRobotsTxt(true).withDelay(rate ? 1000 / rate : 0);
await website.build().crawl((_, page) => {
  file.write(`${JSON.stringify(fieldsOf(page))}\n`);
});

// Pages are still handed over after the crawl has resolved, and the callback would keep the process alive for ever.
for (let written = -1; written < file.bytesWritten; await sleep(1000)) written = file.bytesWritten;
file.end(() => process.exit());
