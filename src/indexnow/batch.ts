import { jsonArrays, writeBatch } from "../platform/d1";
import { randomId } from "../platform/ids";
import { describeAttempt, diagnose } from "./diagnosis";
import { type Attempt, type Delivery, isAcceptance, isRejection, lastAnswersOf } from "./endpoints";
import { LEASE_MS, type Site } from "./site";

const BATCH_SIZE = 1000;
/** A rejected batch is cut into this many parts, so three cuts take 1,000 URLs down to the one at fault. */
const PARTS = 10;

/** The right to take one step of a site's drain. `site` is as it was at that moment. */
export interface Claim {
  site: Site;
  urls: string[];
}

interface Waiting {
  url: string;
  position: number;
  is_suspect: number;
}

/** In a statement made by `fenced`, ?1 is the site, and this is true while the claim's lease stands. */
const HOLDS_LEASE = "(SELECT lease FROM indexnow_sites WHERE id = ?1) = ?2";

const fenced = (db: D1Database, { id, lease }: Site, sql: string, ...values: unknown[]) =>
  db.prepare(sql).bind(id, lease, ...values);

/** A part of a rejected batch travels by itself, and never with URLs that are under no suspicion. */
function leadingBatch(waiting: Waiting[]): string[] {
  const [head] = waiting;
  const end = waiting.findIndex(
    (row) => row.is_suspect !== head?.is_suspect || (row.is_suspect && row.position !== head.position),
  );
  return waiting.slice(0, end < 0 ? undefined : end).map(({ url }) => url);
}

/** Null if no drain is under way, or if another step holds it. */
export async function claimBatch(db: D1Database, siteId: string, now: number): Promise<Claim | null> {
  const lease = randomId();
  const [sites, waiting] = await writeBatch<Site & Waiting>(db, [
    db
      .prepare(
        `UPDATE indexnow_sites SET lease = ?2, revive_at = ?3
         WHERE id = ?1 AND drain IS NOT NULL AND coalesce(lease, ?2) = ?2 RETURNING *`,
      )
      .bind(siteId, lease, now + LEASE_MS),
    db
      .prepare(
        `SELECT url, position, rejection IS NOT NULL AS is_suspect FROM indexnow_urls
         WHERE site_id = (SELECT id FROM indexnow_sites WHERE id = ?1 AND lease = ?2 AND drain = 'send')
           AND state IN ('pending', 'rejected')
         ORDER BY state, position, url LIMIT ${BATCH_SIZE}`,
      )
      .bind(siteId, lease),
  ]);
  const site = sites?.results[0];
  return site ? { site, urls: leadingBatch(waiting?.results ?? []) } : null;
}

/**
 * Commits `statements` and gives the lease back. `obstacle` says why the drain cannot go on, if it cannot. The result
 * is false when there is no next step to take.
 */
export async function releaseClaim(
  db: D1Database,
  { site }: Claim,
  statements: D1PreparedStatement[],
  obstacle: string | null,
): Promise<boolean> {
  const now = Date.now();
  const release = `
    UPDATE indexnow_sites SET lease = NULL, revive_at = ?3, revivals = 0,
      drain = CASE WHEN key != ?6 OR key_location IS NOT ?7 THEN 'key' WHEN ?4 IS NULL AND pending > 0 THEN 'send' END,
      stuck_since = iif(?4 IS NOT NULL AND pending > 0, coalesce(stuck_since, ?5), stuck_since),
      stuck_reason = iif(?4 IS NOT NULL AND pending > 0, ?4, stuck_reason)
    WHERE id = ?1 AND lease = ?2`;
  const results = await writeBatch<Pick<Site, "drain">>(db, [
    ...statements,
    fenced(db, site, release, now + LEASE_MS, obstacle, now, site.key, site.key_location),
    db.prepare("SELECT drain FROM indexnow_sites WHERE id = ?").bind(site.id),
  ]);
  return Boolean(results.at(-1)?.results[0]?.drain);
}

const THIS_SUBMISSION = "(SELECT max(id) FROM indexnow_submissions)";

function acceptanceStatements(db: D1Database, { site, urls }: Claim, { at, endpoint, status }: Attempt) {
  const receipt = `
    INSERT INTO indexnow_receipts (site_id, submission_id, at, endpoint, status, size, urls)
    SELECT ?1, ${THIS_SUBMISSION}, ?3, ?4, ?5, length(?6), ?6 WHERE ${HOLDS_LEASE}`;
  // A URL that was offered after the claim may have changed after it was sent, so it goes to the back of the queue.
  const settle = `
    UPDATE indexnow_urls SET accepted_at = ?3, accepted_by = ?4, rejection = NULL,
      state = iif(offered > ?5, 'pending', 'accepted'),
      position = iif(offered > ?5, offered, ${THIS_SUBMISSION}),
      queued_at = iif(offered > ?5, ?3, queued_at)
    WHERE site_id = ?1 AND url IN (SELECT value FROM json_each(?6)) AND ${HOLDS_LEASE}`;
  const count = `
    UPDATE indexnow_sites SET stuck_since = NULL, stuck_reason = NULL, (pending, accepted) = (
      SELECT pending - count(*), accepted + count(*) FROM indexnow_urls
      WHERE site_id = ?1 AND state = 'accepted' AND position = ${THIS_SUBMISSION})
    WHERE id = ?1 AND lease = ?2`;
  return [
    ...jsonArrays(urls).flatMap((array) => [
      fenced(db, site, receipt, at, endpoint, status, array),
      fenced(db, site, settle, at, endpoint, site.ticket, array),
    ]),
    fenced(db, site, count),
  ];
}

/** No endpoint says which URL it means. The parts go to the back of the queue, and a lone URL behind everything. */
function rejectionStatements(db: D1Database, { site, urls }: Claim, rejection: Attempt) {
  const partSize = Math.ceil(urls.length / PARTS);
  const words = `${new URL(rejection.endpoint).host}: ${describeAttempt(rejection)} ${rejection.answer}`.trim();
  const move = `
    UPDATE indexnow_urls SET state = ?3, rejection = ?4, position = (SELECT ticket FROM indexnow_sites WHERE id = ?1)
    WHERE site_id = ?1 AND url IN (SELECT value FROM json_each(?5)) AND ${HOLDS_LEASE}`;
  const statements: D1PreparedStatement[] = [];
  for (let start = 0; start < urls.length; start += partSize) {
    const part = JSON.stringify(urls.slice(start, start + partSize));
    statements.push(
      fenced(db, site, "UPDATE indexnow_sites SET ticket = ticket + 1 WHERE id = ?1 AND lease = ?2"),
      fenced(db, site, move, urls.length === 1 ? "rejected" : "pending", words, part),
    );
  }
  return statements;
}

/** Records a submission and its effect on the queue in one transaction. True if the drain goes on. */
export function settleBatch(db: D1Database, claim: Claim, delivery: Delivery): Promise<boolean> {
  const { site, urls } = claim;
  const last = delivery.attempts.at(-1);
  if (!last) return releaseClaim(db, claim, [], "Every endpoint has asked this site to wait, with Retry-After.");

  const taker = delivery.attempts.find(isAcceptance);
  const rejection = delivery.attempts.find(isRejection);
  const answers = lastAnswersOf(site);
  for (const attempt of delivery.attempts) if (!attempt.isRelayFault) answers[attempt.endpoint] = attempt;
  const record = `
    INSERT INTO indexnow_submissions (site_id, at, egress, url_count, accepted_by, delivery)
    SELECT ?1, ?3, ?4, ?5, ?6, ?7 WHERE ${HOLDS_LEASE}`;
  const statements = [
    fenced(
      db,
      site,
      record,
      last.at,
      site.proxy ?? "direct",
      urls.length,
      taker?.endpoint ?? null,
      JSON.stringify(delivery),
    ),
    fenced(db, site, "UPDATE indexnow_sites SET answers = ?3 WHERE id = ?1 AND lease = ?2", JSON.stringify(answers)),
  ];
  if (taker) statements.push(...acceptanceStatements(db, claim, taker));
  else if (rejection) statements.push(...rejectionStatements(db, claim, rejection));
  return releaseClaim(db, claim, statements, taker ? null : diagnose(delivery, urls.length).advice);
}
