// The job that does whatever a schedule is owed. One at a time holds its lease, so runs are followed up in order.
import { writeBatch } from "../../platform/d1";
import { randomId } from "../../platform/ids";
import { type ScheduleJob, sendJobs } from "../../platform/jobs";
import { Problem } from "../../platform/problem";
import { MINUTE_MS, SECOND_MS } from "../../platform/time";
import { findSchedule, type Schedule } from "../schedule";
import { prepareMiss } from "./due";
import { followUpStep, type OpenRun, type Step } from "./follow-up";
import { HAS_LOST_CRAWL, removalStatements } from "./removal";
import { beginRun, dropStatement, type NewRun } from "./starting";

/** Twice the life of a job. */
const LEASE_MS = MINUTE_MS;
const WORK_MS = 10 * SECOND_MS;
const MAX_STEPS = 10;
const MAX_SWEPT = 200;

/** The runs that have yet to start, or have ended or been deleted and are not yet dealt with. */
const OWED = `
  schedule_runs INDEXED BY schedule_runs_open WHERE is_open = 1 AND (start_key IS NOT NULL OR (claimed_at IS NULL
    AND NOT EXISTS (SELECT 1 FROM crawls WHERE id = crawl_id AND state = 'running' AND deleted_at IS NULL)))`;

// If the lease has gone to another job, this breaks NOT NULL and so undoes the whole batch, queueing and all.
const FENCE = "UPDATE schedules SET lease_until = iif(lease = ?2, lease_until, NULL) WHERE id = ?1";

type OwedRun = OpenRun & Omit<NewRun, "start_key"> & { start_key: string | null; has_lost_crawl: number };

const findOwedRun = (db: D1Database, scheduleId: string) =>
  db
    .prepare(
      `SELECT *, ${HAS_LOST_CRAWL} AS has_lost_crawl FROM ${OWED} AND schedule_id = ?
       ORDER BY start_key IS NULL, created_at LIMIT 1`,
    )
    .bind(scheduleId)
    .first<OwedRun>();

const isBeingDeleted = async (db: D1Database, id: string) =>
  (await db.prepare("SELECT 1 FROM schedules WHERE id = ? AND deleted_at IS NOT NULL").bind(id).first()) !== null;

/** Options that were valid when they were saved may no longer be, as when a relay has left the settings. */
async function startStep(env: Env, schedule: Schedule, run: NewRun & OpenRun): Promise<Step> {
  try {
    await beginRun(env, run);
    return { statements: [] };
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    const miss = { dueAt: run.created_at, cause: run.start_key, reason: `It could not start. ${error.message}` };
    const { statements, job } = await prepareMiss(env.DB, schedule, miss);
    return { statements: [dropStatement(env.DB, run.crawl_id), ...statements], jobs: [job] };
  }
}

async function nextStep(env: Env, id: string): Promise<Step | null> {
  const schedule = await findSchedule(env.DB, id);
  if (!schedule) return (await isBeingDeleted(env.DB, id)) ? { statements: removalStatements(env.DB, id) } : null;
  const run = await findOwedRun(env.DB, id);
  if (!run) return null;
  if (run.start_key !== null) return startStep(env, schedule, { ...run, start_key: run.start_key });
  if (run.has_lost_crawl) return { statements: [dropStatement(env.DB, run.crawl_id)] };
  return followUpStep(env, schedule, run);
}

export async function workOnSchedule(env: Env, job: ScheduleJob): Promise<void> {
  const { DB: db } = env;
  const { scheduleId: id } = job;
  const lease = randomId();
  const startedAt = Date.now();
  const take =
    "UPDATE schedules SET lease = ?2, lease_until = ?3 WHERE id = ?1 AND coalesce(lease, ?2) = ?2 RETURNING id";
  const [taken] = await writeBatch(db, [db.prepare(take).bind(id, lease, startedAt + LEASE_MS)]);
  if (!taken?.results.length) return;

  for (let count = 0; count < MAX_STEPS && Date.now() - startedAt < WORK_MS; count++) {
    const step = await nextStep(env, id);
    if (!step) break;
    await writeBatch(db, [db.prepare(FENCE).bind(id, lease), ...step.statements]);
    await sendJobs(env, step.jobs ?? []);
  }
  await writeBatch(db, [db.prepare("UPDATE schedules SET lease = NULL WHERE id = ? AND lease = ?").bind(id, lease)]);
  // Asked after the release, because a job that came meanwhile was turned away.
  if ((await findOwedRun(db, id)) || (await isBeingDeleted(db, id))) await sendJobs(env, [job]);
}

/** Called when any crawl has ended. If the call is lost, the sweep finds the run a minute later. */
export async function noticeEnd(env: Env, crawlId: string, generation: number): Promise<void> {
  const open = "UPDATE schedule_runs SET is_open = 1 WHERE crawl_id = ? AND generation < ? RETURNING schedule_id";
  const [opened] = await writeBatch<{ schedule_id: string }>(env.DB, [env.DB.prepare(open).bind(crawlId, generation)]);
  await sendScheduleJobs(env, opened?.results);
}

const sendScheduleJobs = (env: Env, rows: { schedule_id: string }[] = []) =>
  sendJobs(
    env,
    rows.map(({ schedule_id }) => ({ kind: "schedule", scheduleId: schedule_id })),
  );

/** Takes back the leases and claims of calls that died, and sends again the jobs that were lost. */
export async function reviveSchedules(env: Env, now: number): Promise<void> {
  const owed = `
    SELECT schedule_id FROM ${OWED} UNION SELECT id FROM schedules INDEXED BY schedules_deleted WHERE deleted_at IS NOT NULL
    LIMIT ${MAX_SWEPT}`;
  const releaseResumes = `
    UPDATE schedule_runs INDEXED BY schedule_runs_open SET claimed_at = NULL
    WHERE is_open = 1 AND start_key IS NULL AND claimed_at <= ? - ${LEASE_MS}`;
  const results = await writeBatch<{ schedule_id: string }>(env.DB, [
    env.DB.prepare(releaseResumes).bind(now),
    env.DB.prepare(
      `UPDATE schedules SET lease = NULL WHERE id IN (${owed}) AND lease NOT NULL AND lease_until <= ?`,
    ).bind(now),
    env.DB.prepare(owed),
  ]);
  await sendScheduleJobs(env, results.at(-1)?.results);
}
