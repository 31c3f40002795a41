import { createWriteStream } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Parser } from "htmlparser2";

const { url, rate, home, output } = JSON.parse(process.argv[2]);
const { Website } = createRequire(join(home, "package.json"))("@spider-rs/spider-rs");

// spider-rs hands over HTML, not fields. They are read in one pass of the tokenizer that Andante uses, with no DOM.
function fieldsOf(page) {
  const fields = { url: page.url, status: page.statusCode, links: [] };
  let open = null;
  new Parser({
    onopentag(name, { href, rel, name: metaName, content }) {
      if (name === "meta" && metaName === "description") fields.description = content;
      else if (name === "link" && rel === "canonical") fields.canonical = new URL(href, page.url).href;
      else if (name === "title" || name === "h1" || (name === "a" && href)) open = { name, href, text: "" };
    },
    ontext(text) {
      if (open) open.text += text;
    },
    onclosetag(name) {
      if (name !== open?.name) return;
      if (name === "a") fields.links.push([new URL(open.href, page.url).href, open.text]);
      else fields[name] ??= open.text;
      open = null;
    },
  }).end(page.content);
  return fields;
}

const file = createWriteStream(output);
// It has no setting for concurrency, and sizes its own by the number of cores.
const website = new Website(url).withRespectRobotsTxt(true).withDelay(rate ? 1000 / rate : 0);
await website.build().crawl((_, page) => {
  file.write(`${JSON.stringify(fieldsOf(page))}\n`);
});

// Pages are still handed over after the crawl has resolved, and the callback would keep the process alive for ever.
for (let written = -1; written < file.bytesWritten; await sleep(1000)) written = file.bytesWritten;
file.end(() => process.exit());
