import { reviveAnalyses } from "../audit/analysis/step";
import { reviveDeletions } from "../crawl/deletion";
import { reviveIndexNow, startIndexNowHour } from "../indexnow/hourly";
import { reviveSearchPruning } from "../sites/search/saving";
import { startDueRuns } from "../watch/runs/due";
import { reviveSchedules } from "../watch/runs/work";
import { sendDueMessages } from "../watch/webhooks/delivery";
import { reportSiteTrouble } from "../watch/webhooks/site-trouble";
import { reviveCrawls } from "./crawls";
import { beat } from "./doctor/heartbeats";

const HOURLY = "0 * * * *";

type Task = (env: Env, now: number) => Promise<unknown>;

const everyMinute: Record<string, Task> = {
  heartbeat: (env) => beat(env, "minute"),
  reviveCrawls,
  reviveAnalyses,
  reviveDeletions,
  reviveIndexNow,
  reviveSchedules,
  sendDueMessages,
  startDueRuns,
  reportSiteTrouble,
};
const everyHour: Record<string, Task> = {
  heartbeat: (env) => beat(env, "hour"),
  startIndexNowHour,
  reviveSearchPruning,
};

/** One task's failure does not keep the others from running. */
export async function runTrigger({ cron, scheduledTime }: ScheduledController, env: Env): Promise<void> {
  for (const [name, task] of Object.entries(cron === HOURLY ? everyHour : everyMinute)) {
    await task(env, scheduledTime).catch((error) => console.error(`${name} failed`, error));
  }
}
