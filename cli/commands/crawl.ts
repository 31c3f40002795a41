import { randomUUID } from "node:crypto";
import { resolve } from "node:path";
import { Command, InvalidArgumentError } from "commander";
import { MAX_PAGES } from "../../src/crawl/options";
import { withClient, withConnectionOptions } from "../api/connection";
import { JournalTail } from "../api/journal";
import type { Crawl } from "../api/shapes";
import { type GateFlags, openGate, withGateOptions } from "../gate/gate";
import { type CredentialFlags, readCredentials, withCredentialOptions } from "../input/credentials";
import { readText } from "../input/files";
import { decimal, repeated, wholeNumber } from "../input/flag-values";
import { readTarget, type TargetFlags } from "../input/targets";
import { followCrawl } from "../show/follow";
import { watchInterrupt } from "./interrupt";

/** Each flag that the API takes as it is, and its field there. The defaults and ranges are the API's. */
const FIELDS = {
  rate: "rate",
  concurrency: "concurrency",
  timeout: "timeout_s",
  retryAfterCap: "retry_after_cap_s",
  proxy: "proxy",
  maxDepth: "max_depth",
  maxDuration: "max_duration_s",
  include: "include",
  exclude: "exclude",
  subdomains: "subdomains",
  sitemaps: "sitemaps",
  assets: "assets",
  externalLinks: "external_links",
  userAgent: "user_agent",
  robotsToken: "robots_token",
  stagingFor: "staging_for",
  extract: "extract",
  ignore: "ignore",
};

type CrawlFlags = GateFlags & TargetFlags & CredentialFlags & { robotsTxt?: string } & Record<string, unknown>;

function extraction(text: string, earlier?: Record<string, string>): Record<string, string> {
  const [, name, selector] = /^([^=[]+)=(.+)$/s.exec(text) ?? [];
  if (!name || !selector) throw new InvalidArgumentError("Write it as NAME=SELECTOR, such as price=.price.");
  return { ...earlier, [name]: selector };
}

function waiver(text: string, earlier: object[] = []): object[] {
  const [rule, pattern] = text.split(/:(.*)/s);
  return [...earlier, { rule, pattern }];
}

async function crawl(url: string | undefined, flags: CrawlFlags): Promise<void> {
  const list = flags.urls ?? flags.redirectMap;
  if (list && flags.export?.some((path) => resolve(path) === resolve(list))) {
    throw new Error(`--export would overwrite ${list}. Put the export in another folder.`);
  }
  const request = {
    ...(await readTarget(url, flags)),
    ...Object.fromEntries(Object.entries(FIELDS).map(([flag, field]) => [field, flags[flag]])),
    // Whoever gives a file means all of it.
    max_pages: flags.maxPages ?? (list ? MAX_PAGES : undefined),
    ...(await readCredentials(flags)),
    robots_txt: flags.robotsTxt && (await readText(flags.robotsTxt)),
  };
  const report = await openGate(flags);

  await withClient(flags, async (client) => {
    const { id } = await client.post<Crawl>("/crawls", request, { "idempotency-key": randomUUID() });
    const interrupted = watchInterrupt(id, flags);
    await report(client, await followCrawl({ client, id, journal: new JournalTail(client, id), interrupted }));
  });
}

export const crawlCommand = new Command("crawl")
  .summary("audit a site, a list of URLs or a redirect map")
  .description("Audits a site, a list of URLs or a redirect map. Needs no account and no server.")
  .argument("[url]", "where to start; a bare example.com means HTTPS")
  .optionsGroup("In place of a URL:")
  .option("--urls <file>", "check just the URLs in this text or CSV file (- for standard input)")
  .option("--redirect-map <file>", "check that each old URL in this file leads to its new one")
  .option("--base <origin>", "the origin of any bare paths in that file")
  .option("--skip-bad-lines", "go on without the lines that cannot be used")
  .optionsGroup("Pace:")
  .option("--rate <number>", "the ceiling, in requests a second (default: 5)", decimal)
  .option("--concurrency <number>", "requests in flight (default: 6)", wholeNumber)
  .option("--timeout <seconds>", "for a whole response (default: 20)", decimal)
  .option("--retry-after-cap <seconds>", "the longest Retry-After to obey (default: 60)", decimal)
  .option("--proxy <name>", "send every request through this relay of the PROXIES setting")
  .optionsGroup("Scope:")
  .option("--max-pages <number>", "stop after this many pages (default: 50000, or all of a file)", wholeNumber)
  .option("--max-depth <clicks>", "follow links no further from the start", wholeNumber)
  .option("--max-duration <seconds>", "stop after this long, holds included (default: 86400)", decimal)
  .option("--include <pattern>", "fetch only what matches, such as /blog/ (repeatable)", repeated)
  .option("--exclude <pattern>", "skip what matches, such as '/*?sort=' (repeatable)", repeated)
  .option("--subdomains", "treat subdomains as part of the site")
  .option("--no-sitemaps", "do not read sitemaps")
  .option("--no-assets", "do not check images, scripts and styles")
  .option("--no-external-links", "do not check links to other sites")
  .optionsGroup("Audit:")
  .option("--user-agent <text>", "the User-Agent header")
  .option("--robots-token <name>", "the name that robots.txt is matched on (default: Andante)")
  .option("--robots-txt <file>", "obey and audit this file in place of the site's")
  .option("--staging-for <origin>", "the production site that this one stands in for")
  .option("--extract <name=selector>", "keep what a CSS selector matches on each page (repeatable)", extraction)
  .option("--ignore <rule[:pattern]>", "waive a rule, everywhere or where it matches (repeatable)", waiver)
  .addHelpText(
    "after",
    `
Examples:
  andante crawl example.com --export report.html
  andante crawl http://localhost:3000 --rate 50 --baseline seo.json --junit seo.xml
  andante crawl --redirect-map moves.csv --export redirects.csv`,
  )
  .action(crawl);

withConnectionOptions(withGateOptions(withCredentialOptions(crawlCommand)));
