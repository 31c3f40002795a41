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

async function crawlBefore(client: Client, later: Crawl): Promise<Crawl> {
  const crawls = await client.all<Crawl>("/crawls", { host: new URL(later.url).host });
  const earlier = crawls.find(
    ({ url, created_at, state }) => url === later.url && created_at < later.created_at && state !== "running",
  );
  if (!earlier) throw new Error(`There is no earlier crawl of ${later.url}. Name one to compare with: --since ID`);
  return earlier;
}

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
    const earlier = await (flags.since ? findCrawl(client, flags.since) : crawlBefore(client, later));
    const query = { since: earlier.id };
    const urls = await client.all<UrlChange>(`${crawlPath(later.id)}/changes`, query);
    const findings = await client.all<FindingChange>(`${crawlPath(later.id)}/changes/findings`, query);
    if (flags.json) return stdout.json({ crawl: later.id, since: earlier.id, urls, findings });

    stdout.line(paint("bold", later.url), ` from ${describeCrawl(earlier)} to ${describeCrawl(later)}`);
    if (urls.length + findings.length === 0) stdout.line("No changes.");
    showChanges("URLs", urls, ({ url, fields }) => (fields?.length ? `${url}  ${fields.join(", ")}` : url));
    showChanges("Findings", findings, ({ severity, rule, url }) => `${severity.padEnd(7)}  ${rule}  ${url}`);
  });

export const diffCommand = withConnectionOptions(
  new Command("diff")
    .description("show what changed between two crawls")
    .argument("[id]", "the later crawl (default: the newest)")
    .option("--since <id>", "the earlier crawl (default: the one before, of the same URL)")
    .option("--json", "print every change as JSON")
    .action(diff),
);
