import { Command } from "commander";
import { figure } from "../../src/platform/wording";
import type { Client } from "../api/client";
import { type ConnectionFlags, withClient, withConnectionOptions } from "../api/connection";
import { crawlPath, findCrawl } from "../api/crawls";
import type { Crawl, FindingChange, UrlChange } from "../api/shapes";
import { paint, stdout } from "../show/terminal";
import { dayAndTime } from "../show/words";

interface DiffFlags extends ConnectionFlags {
  since?: string;
  json?: true;
}

const MAX_SHOWN = 20;

/** The crawl that the service compares with by default. */
const baselineOf = async (client: Client, later: Crawl) =>
  (await client.json<{ since: string }>(`${crawlPath(later.id)}/changes/counts`)).since;

function showChanges<Change extends { change: string }>(
  subject: string,
  changes: Change[],
  describe: (change: Change) => string,
): void {
  for (const kind of [...new Set(changes.map(({ change }) => change))].sort()) {
    const group = changes.filter(({ change }) => change === kind);
    stdout.line();
    stdout.line(paint("bold", `${subject}, ${kind.replaceAll("_", " ")}: ${figure(group.length)}`));
    for (const change of group.slice(0, MAX_SHOWN)) stdout.line(`  ${describe(change)}`);
    if (group.length > MAX_SHOWN)
      stdout.line(paint("dim", `  … and ${figure(group.length - MAX_SHOWN)} more; --json has all`));
  }
}

const describeCrawl = ({ id, created_at, coverage }: Crawl) =>
  `${id} (${dayAndTime(created_at)} UTC${coverage.complete ? "" : ", incomplete"})`;

const diff = (id: string | undefined, flags: DiffFlags) =>
  withClient(flags, async (client) => {
    const later = await findCrawl(client, id);
    const earlier = await findCrawl(client, flags.since ?? (await baselineOf(client, later)));
    const query = { since: earlier.id };
    const urls = await client.all<UrlChange>(`${crawlPath(later.id)}/changes`, query);
    const findings = await client.all<FindingChange>(`${crawlPath(later.id)}/changes/findings`, query);
    if (flags.json) return stdout.json({ crawl: later.id, since: earlier.id, urls, findings });

    stdout.line(paint("bold", later.url), ` from ${describeCrawl(earlier)} to ${describeCrawl(later)}`);
    if (earlier.url !== later.url) stdout.line(`The earlier crawl is of another URL: ${earlier.url}`);
    if (urls.length + findings.length === 0) stdout.line("No changes.");
    showChanges("URLs", urls, ({ url, fields }) => (fields?.length ? `${url}  ${fields.join(", ")}` : url));
    showChanges("Findings", findings, ({ severity, rule, url }) => `${severity.padEnd(7)}  ${rule}  ${url}`);
  });

export const diffCommand = withConnectionOptions(
  new Command("diff")
    .description("show what changed between two crawls")
    .argument("[id]", "the later crawl (default: the newest)")
    .option("--since <id>", "the earlier crawl (default: the last complete one of the same URL)")
    .option("--json", "print every change as JSON")
    .action(diff),
);
