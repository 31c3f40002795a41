import { Command } from "commander";
import { type ConnectionFlags, withClient, withConnectionOptions } from "../api/connection";
import { checkOwnCrawl, crawlPath, findCrawl } from "../api/crawls";
import { JournalTail } from "../api/journal";
import { followCrawl } from "../show/follow";
import { resumeCommand } from "../show/resume-advice";
import { stdout } from "../show/terminal";

async function stop(givenId: string | undefined, flags: ConnectionFlags): Promise<void> {
  checkOwnCrawl(givenId, flags.server);
  await withClient(flags, async (client) => {
    const { id, url, state } = await findCrawl(client, givenId);
    if (state !== "running") return stdout.line(`The crawl of ${url} is not running: it is ${state}.`);
    const journal = new JournalTail(client, id);
    await journal.skipToEnd();
    await client.post(`${crawlPath(id)}/stop`);
    const ended = await followCrawl({ client, id, journal });
    stdout.line(`The crawl of ${url} is ${ended.state}. To go on: ${resumeCommand(id, flags)}`);
  });
}

export const stopCommand = withConnectionOptions(
  new Command("stop")
    .description("stop a crawl, and keep what it has read")
    .argument("[id]", "the crawl (default: the newest)")
    .action(stop),
);
