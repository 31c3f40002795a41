import { Command } from "commander";
import { withClient, withConnectionOptions } from "../api/connection";
import { findCrawl } from "../api/crawls";
import { type GateFlags, openGate, withGateOptions } from "../gate/gate";
import { resumeCommand } from "../show/resume-advice";

async function reportOn(id: string | undefined, flags: GateFlags): Promise<void> {
  const report = await openGate(flags);
  await withClient(flags, async (client) => {
    const crawl = await findCrawl(client, id);
    if (crawl.state === "running") {
      throw new Error(`The crawl is still running. To follow it to its end: ${resumeCommand(crawl.id, flags)}`);
    }
    await report(client, crawl);
  });
}

export const reportCommand = new Command("report")
  .description("show, judge or export a stored crawl")
  .argument("[id]", "the crawl (default: the newest)")
  .action(reportOn);

withConnectionOptions(withGateOptions(reportCommand));
