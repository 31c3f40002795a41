import { z } from "zod";
import { SEVERITIES } from "../audit/rules/rule";
import { type CrawlView, crawlView } from "../crawl/view";
import { type Listing, type Paging, readCursor, toListing } from "../platform/paging";
import { notFound } from "../platform/problem";
import { isoTime, isoTimeOrNull } from "../platform/time";
import { changeCountsView } from "./changes/counts";
import { SCHEDULE_COLUMNS, type Schedule, webhookOf } from "./schedule";
import { DELIVERY_JSON, deliveryView, toDeliveryView } from "./webhooks/delivery-view";

export const runView = crawlView
  .pick({ id: true, state: true, created_at: true, ended_at: true, coverage: true })
  .extend({
    changes: changeCountsView.nullable().describe("Null until they are counted, and with no run to compare with"),
    queued: z.int().nullable().describe("URLs given to the IndexNow queue"),
  })
  .meta({ id: "Run" });

export const scheduleView = z
  .object({
    id: z.string(),
    name: z.string(),
    cron: z.string(),
    paused: z.boolean(),
    keep: z.int(),
    created_at: z.string(),
    crawl: crawlView.shape.options,
    indexnow_site: z.string().nullable(),
    webhook: z
      .object({
        origin: z.string().describe("The rest of the URL may be a secret"),
        has_secret: z.boolean(),
        min_severity: z.enum(SEVERITIES).nullable(),
        last_delivery: deliveryView.nullable(),
      })
      .nullable(),
    next_run: z.string().nullable(),
    last_run: runView.nullable(),
    last_missed: z.object({ at: z.string(), reason: z.string() }).nullable(),
  })
  .meta({ id: "Schedule" });

export type RunView = z.output<typeof runView>;
export type ScheduleView = z.output<typeof scheduleView>;

/** What the follow-up of a run found, as `schedule_runs.result` stores it. */
export interface RunResult extends Pick<RunView, "changes" | "queued"> {
  counted_at: string;
}

// A result is of an earlier end while the crawl runs again, and until its new end has been followed up.
const runsOf = (scheduleId: string) => `
  SELECT json_array(json(view), json(iif(state != 'running' AND run.generation = crawls.generation, result, NULL))) AS run
  FROM schedule_runs run CROSS JOIN crawls ON crawls.id = run.crawl_id
  WHERE run.schedule_id = ${scheduleId} AND crawls.deleted_at IS NULL`;

const SCHEDULES = `
  SELECT ${SCHEDULE_COLUMNS}, options, (${runsOf("schedules.id")} ORDER BY run.created_at DESC LIMIT 1) AS run,
    (SELECT ${DELIVERY_JSON} FROM webhook_messages WHERE schedule_id = schedules.id ORDER BY created_at DESC LIMIT 1) AS delivery
  FROM schedules WHERE deleted_at IS NULL`;

type Row = Schedule & { options: string; run: string | null; delivery: string | null };

function toRunView(json: string): RunView {
  const [{ id, state, created_at, ended_at, coverage }, result]: [CrawlView, RunResult | null] = JSON.parse(json);
  return {
    id,
    state,
    created_at,
    ended_at,
    coverage,
    changes: result?.changes ?? null,
    queued: result?.queued ?? null,
  };
}

function toScheduleView(row: Row): ScheduleView {
  const webhook = webhookOf(row);
  return {
    id: row.id,
    name: row.name,
    cron: row.cron,
    paused: row.next_run_at === null,
    keep: row.keep,
    created_at: isoTime(row.created_at),
    crawl: JSON.parse(row.options),
    indexnow_site: row.indexnow_site,
    webhook: webhook && {
      origin: new URL(webhook.url).origin,
      has_secret: webhook.secret !== null,
      min_severity: webhook.min_severity,
      last_delivery: row.delivery === null ? null : toDeliveryView(row.delivery),
    },
    next_run: isoTimeOrNull(row.next_run_at),
    last_run: row.run === null ? null : toRunView(row.run),
    last_missed: row.missed_at === null ? null : { at: isoTime(row.missed_at), reason: row.missed_reason ?? "" },
  };
}

export async function getSchedule(env: Env, id: string): Promise<ScheduleView> {
  const row = await env.DB.prepare(`${SCHEDULES} AND id = ?`).bind(id).first<Row>();
  if (!row) throw notFound("schedule", id);
  return toScheduleView(row);
}

const newestFirst = (paging: Paging) =>
  readCursor(paging, z.tuple([z.number(), z.string()])) ?? [Number.MAX_SAFE_INTEGER, ""];

/** Newest first. */
export async function listSchedules(env: Env, paging: Paging): Promise<Listing<ScheduleView>> {
  const { results } = await env.DB.prepare(
    `${SCHEDULES} AND (created_at, id) < (?, ?) ORDER BY created_at DESC, id DESC LIMIT ?`,
  )
    .bind(...newestFirst(paging), paging.limit + 1)
    .all<Row>();
  return toListing(results, paging, (row) => [row.created_at, row.id], toScheduleView);
}

/** The runs that are kept, newest first. */
export async function listRuns(env: Env, id: string, paging: Paging): Promise<Listing<RunView>> {
  await getSchedule(env, id);
  const { results } = await env.DB.prepare(
    `${runsOf("?")} AND (crawls.created_at, crawls.id) < (?, ?) ORDER BY crawls.created_at DESC, crawls.id DESC LIMIT ?`,
  )
    .bind(id, ...newestFirst(paging), paging.limit + 1)
    .all<{ run: string }>();
  const runs = results.map(({ run }) => toRunView(run));
  return toListing(
    runs,
    paging,
    (run) => [Date.parse(run.created_at), run.id],
    (run) => run,
  );
}
