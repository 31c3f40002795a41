import { Cron } from "croner";
import { z } from "zod";
import { messageOf } from "../platform/problem";

const SHAPE = /^(@[a-z]+|[^\s:]+( [^\s:]+){4})$/i;

/** The first time after `after` that the expression names, in UTC; null if it names none. */
export const nextRunAfter = (cron: string, after: number) =>
  new Cron(cron, { utcOffset: 0, mode: "5-part" }).nextRun(new Date(after))?.getTime() ?? null;

function findFault(cron: string): string | null {
  // croner would also take a date, as a job to run once.
  if (!SHAPE.test(cron)) return 'must have five fields (minute, hour, day, month, weekday), as "30 4 * * MON" has';
  try {
    return nextRunAfter(cron, Date.now()) === null ? "names a day that never comes" : null;
  } catch (error) {
    return `does not parse: ${messageOf(error).replace("CronPattern: ", "")}`;
  }
}

export const cronExpression = z
  .string()
  .max(200, { abort: true })
  .overwrite((typed) => typed.trim().replace(/\s+/g, " "))
  .superRefine((cron, context) => {
    const fault = findFault(cron);
    if (fault) context.addIssue(`"${cron}" ${fault}`);
  })
  .describe("Five fields, in UTC, or a name such as @daily");
