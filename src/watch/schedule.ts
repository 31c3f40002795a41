import type { Severity } from "../audit/rules/rule";
import type { CrawlRequest } from "../crawl/options";
import { notFound } from "../platform/problem";

export interface Webhook {
  url: string;
  secret: string | null;
  min_severity: Severity | null;
}

/** A row of `schedules`, less its crawl options, which may be large. */
export interface Schedule {
  id: string;
  name: string;
  cron: string;
  keep: number;
  created_at: number;
  next_run_at: number | null;
  missed_at: number | null;
  missed_reason: string | null;
  indexnow_site: string | null;
  webhook: string | null;
}

export const SCHEDULE_COLUMNS =
  "id, name, cron, keep, created_at, next_run_at, missed_at, missed_reason, indexnow_site, webhook";

export const webhookOf = ({ webhook }: Pick<Schedule, "webhook">): Webhook | null => JSON.parse(webhook ?? "null");

export const findSchedule = (db: D1Database, id: string) =>
  db
    .prepare(`SELECT ${SCHEDULE_COLUMNS} FROM schedules WHERE id = ? AND deleted_at IS NULL`)
    .bind(id)
    .first<Schedule>();

export async function requireSchedule(db: D1Database, id: string): Promise<Schedule> {
  const schedule = await findSchedule(db, id);
  if (!schedule) throw notFound("schedule", id);
  return schedule;
}

/** With its credentials. */
export async function readCrawlRequest(db: D1Database, id: string): Promise<CrawlRequest> {
  const query = db.prepare("SELECT request FROM schedules WHERE id = ? AND deleted_at IS NULL");
  const request = await query.bind(id).first<string>("request");
  if (!request) throw notFound("schedule", id);
  return JSON.parse(request);
}
