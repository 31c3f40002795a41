import { Command } from "commander";
import { withClient, withConnectionOptions } from "../api/connection";
import { checkOwnCrawl, crawlPath, findCrawl } from "../api/crawls";
import { JournalTail } from "../api/journal";
import { type GateFlags, openGate, withGateOptions } from "../gate/gate";
import { type CredentialFlags, readCredentials, withCredentialOptions } from "../input/credentials";
import { commaSeparated, decimal, repeated, wholeNumber } from "../input/flag-values";
import { followCrawl } from "../show/follow";
import { stderr } from "../show/terminal";
import { watchInterrupt } from "./interrupt";

interface ResumeFlags extends GateFlags, CredentialFlags {
  retry?: string[];
  rate?: number;
  resetPace?: true;
  maxPages?: number;
  maxDuration?: number;
  exclude?: string[];
  only?: string[];
}

async function resume(givenId: string | undefined, flags: ResumeFlags): Promise<void> {
  checkOwnCrawl(givenId, flags.server);
  const { retry, rate, resetPace, maxPages, maxDuration, exclude, only } = flags;
  const changes = {
    retry,
    rate,
    reset_pace: resetPace,
    max_pages: maxPages,
    max_duration_s: maxDuration,
    exclude,
    only,
  };
  const credentials = await readCredentials(flags);
  const report = await openGate(flags);

  await withClient(flags, async (client) => {
    const { id, state, url } = await findCrawl(client, givenId);
    const journal = new JournalTail(client, id);
    await journal.skipToEnd();
    const hasChanges = [...Object.values(changes), flags.basicAuthFile, flags.headersFile].some(
      (each) => each !== undefined,
    );
    // A crawl whose process was killed is still running as far as its data goes, and has woken by now.
    if (state === "running" && !hasChanges) stderr.line(`Following the crawl of ${url}, which is running.`);
    else await client.post(`${crawlPath(id)}/resume`, { ...changes, ...credentials });
    await report(client, await followCrawl({ client, id, journal, interrupted: watchInterrupt(id, flags) }));
  });
}

export const resumeCommand = new Command("resume")
  .summary("go on with a crawl, or ask again for what was refused")
  .description("Goes on with a crawl. It keeps its lowered ceiling, and any hold that has not run out.")
  .argument("[id]", "the crawl (default: the newest)")
  .optionsGroup("Changes:")
  .option("--retry <kinds>", "ask again for any of 429,5xx,refused,network_error,deferred", commaSeparated)
  .option("--rate <number>", "a new ceiling; a higher one needs --reset-pace", decimal)
  .option("--reset-pace", "undo the slowdown, once the site's host has lifted its limit")
  .option("--max-pages <number>", "a new total of pages", wholeNumber)
  .option("--max-duration <seconds>", "a new total of running time", decimal)
  .option("--exclude <pattern>", "also skip what matches (repeatable)", repeated)
  .option("--only <pattern>", "fetch just what matches, then stop (repeatable)", repeated)
  .action(resume);

withConnectionOptions(withGateOptions(withCredentialOptions(resumeCommand)));
