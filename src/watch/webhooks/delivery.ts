// A message is stored in the transaction that causes it, and sent from there until it is taken or given up.
import { Webhook as Signer } from "standardwebhooks";
import { request } from "../../net/request";
import { mayReachPrivate } from "../../net/targets";
import { writeBatch } from "../../platform/d1";
import { idFromKey, randomId } from "../../platform/ids";
import { sendJobs, type WebhookJob } from "../../platform/jobs";
import { Problem } from "../../platform/problem";
import { readSettings } from "../../platform/settings";
import { isoTime, MINUTE_MS, SECOND_MS } from "../../platform/time";
import { findSchedule, requireSchedule, type Webhook, webhookOf } from "../schedule";
import { DELIVERY_JSON, type DeliveryView, toDeliveryView } from "./delivery-view";
import { testMessage, type WebhookMessage } from "./messages";

const RETRY_DELAYS_S = [5, 60, 300, 1800, 7200, 21_600, 43_200];
const TIMEOUT_MS = 15 * SECOND_MS;
const MESSAGES_KEPT = 20;
const MAX_SWEPT = 100;

interface Attempt {
  status: number | null;
  error: string | null;
}

/**
 * A statement that stores a message, and the job to send once it has committed. The same `event` is stored only once.
 * `condition` is SQL on the schedule's row, whose parameters start at ?6.
 */
export async function prepareMessage(
  db: D1Database,
  { type, event, text, schedule, data }: WebhookMessage,
  condition = "true",
  ...values: unknown[]
): Promise<{ statement: D1PreparedStatement; job: WebhookJob }> {
  const now = Date.now();
  const id = `msg_${await idFromKey(`${schedule.id} ${type} ${event}`)}`;
  const about = { id: schedule.id, name: schedule.name };
  const body = JSON.stringify({ type, timestamp: isoTime(now), text, data: { schedule: about, ...data } });
  const insert = `
    INSERT OR IGNORE INTO webhook_messages (id, schedule_id, type, created_at, next_attempt_at, body)
    SELECT ?1, id, ?3, ?4, ?4, ?5 FROM schedules WHERE id = ?2 AND webhook IS NOT NULL AND ${condition}`;
  const statement = db.prepare(insert).bind(id, schedule.id, type, now, body, ...values);
  return { statement, job: { kind: "webhook", messageId: id, attempts: 0 } };
}

async function post(env: Env, { url, secret }: Webhook, id: string, body: string): Promise<Attempt> {
  const settings = readSettings(env);
  const now = new Date();
  const headers = {
    "content-type": "application/json",
    "webhook-id": id,
    "webhook-timestamp": String(Math.floor(now.getTime() / SECOND_MS)),
    ...(secret && { "webhook-signature": new Signer(secret).sign(id, now, body) }),
  };
  const allowPrivate = mayReachPrivate(settings, url);
  const answer = await request(settings, { url, headers, body, timeoutMs: TIMEOUT_MS, allowPrivate });
  // The runtime's own message may quote the URL.
  if (answer.kind !== "response") return { status: null, error: answer.message.replace(/https?:\/\/\S+/g, "the URL") };
  answer.body.drop();
  const { status } = answer;
  if (status >= 200 && status < 300) return { status, error: null };
  return { status, error: `Answered ${status}${status >= 300 && status < 400 ? ". Redirects are not followed." : ""}` };
}

/** Makes one attempt, unless another job has made this one. `retryDelays` are in seconds. */
export async function deliver(env: Env, job: WebhookJob, retryDelays = RETRY_DELAYS_S): Promise<void> {
  const { DB: db } = env;
  const claim = `
    UPDATE webhook_messages SET attempts = ?2 + 1, attempted_at = ?3, next_attempt_at = ?3 + ${MINUTE_MS}
    WHERE id = ?1 AND attempts = ?2 AND next_attempt_at IS NOT NULL RETURNING schedule_id, body`;
  const [claimed] = await writeBatch<{ schedule_id: string; body: string }>(db, [
    db.prepare(claim).bind(job.messageId, job.attempts, Date.now()),
  ]);
  const message = claimed?.results[0];
  if (!message) return;

  const schedule = await findSchedule(db, message.schedule_id);
  const webhook = schedule && webhookOf(schedule);
  const { status, error }: Attempt =
    webhook && job.attempts <= retryDelays.length
      ? await post(env, webhook, job.messageId, message.body)
      : { status: null, error: webhook ? "The last attempt was cut off" : "The webhook was removed" };
  // 410 is how a receiver says that it wants no more.
  const delay = webhook && error !== null && status !== 410 ? retryDelays[job.attempts] : undefined;
  await writeBatch(db, [
    db
      .prepare("UPDATE webhook_messages SET status = ?, error = ?, next_attempt_at = ? WHERE id = ? AND attempts = ?")
      .bind(
        status,
        error,
        delay === undefined ? null : Date.now() + delay * SECOND_MS,
        job.messageId,
        job.attempts + 1,
      ),
    db
      .prepare(
        `DELETE FROM webhook_messages WHERE next_attempt_at IS NULL AND id IN (
           SELECT id FROM webhook_messages WHERE schedule_id = ? ORDER BY created_at DESC LIMIT 100 OFFSET ${MESSAGES_KEPT})`,
      )
      .bind(message.schedule_id),
  ]);
  // The sweep is soon enough for the longer waits.
  if (delay !== undefined && delay * SECOND_MS < MINUTE_MS) {
    await sendJobs(env, [{ ...job, attempts: job.attempts + 1 }], delay);
  }
}

export async function sendDueMessages(env: Env, now: number): Promise<void> {
  const due = `SELECT id, attempts FROM webhook_messages WHERE next_attempt_at <= ? ORDER BY next_attempt_at LIMIT ${MAX_SWEPT}`;
  const { results } = await env.DB.prepare(due).bind(now).all<{ id: string; attempts: number }>();
  await sendJobs(
    env,
    results.map(({ id, attempts }) => ({ kind: "webhook", messageId: id, attempts })),
  );
}

/** Sends a message now, once, and says how it went. */
export async function testWebhook(env: Env, scheduleId: string): Promise<DeliveryView> {
  const { statement, job } = await prepareMessage(
    env.DB,
    testMessage(await requireSchedule(env.DB, scheduleId), randomId()),
  );
  await writeBatch(env.DB, [statement]);
  await deliver(env, job, []);
  const query = env.DB.prepare(`SELECT ${DELIVERY_JSON} AS delivery FROM webhook_messages WHERE id = ?`);
  const delivery = await query.bind(job.messageId).first<string>("delivery");
  if (!delivery) throw new Problem(409, "no_webhook", "The schedule has no webhook.");
  return toDeliveryView(delivery);
}
