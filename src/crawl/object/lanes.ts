// How many turns work on each origin, and when.
import { GUEST_CEILING } from "../../pacing/pacer";
import { type Rest, SLOTS_PER_TURN } from "../lease";
import type { Crawl } from "./crawl";
import { type GuestLane, idleLane, type Lane } from "./lane-state";
import { nextInLine, originOf } from "./order";
import { needsRobots } from "./robots-gate";
import { addToJournal, type CrawlState } from "./state";

const TURN_S = 2;
// Bounds a turn's subrequests, and what a crash has to repeat.
const MAX_BATCH = 100;
const MAX_WORKING_GUESTS = 8;
const MAX_OPEN_GUESTS = 64;
const MAX_GUEST_WAIT_MS = 30_000;

const clamp = (value: number, least: number, most: number) => Math.max(least, Math.min(most, Math.ceil(value)));

const ceilingOf = (lane: Lane) => (lane.isAudited ? lane.ladder.ceiling : GUEST_CEILING);

/** Enough turns to fill the ceiling twice over at the site's response time, as far as `concurrency` allows. */
export function turnsWanted({ options }: CrawlState, lane: Lane): number {
  if (!lane.isAudited) return 1;
  const slots = ceilingOf(lane) * Math.max(0.5, (2 * lane.responseMs) / 1000);
  return clamp(Math.min(slots, options.concurrency) / SLOTS_PER_TURN, 1, options.concurrency);
}

/** As many URLs as one turn can start in its time, by the ceiling and by the site's response time. */
export function batchSize(state: CrawlState, lane: Lane): number {
  const turns = turnsWanted(state, lane);
  const slots = Math.min(SLOTS_PER_TURN, state.options.concurrency / turns);
  const byResponseTime = Math.max(slots, (slots * TURN_S * 1000) / Math.max(lane.responseMs, 1));
  return clamp(Math.min((ceilingOf(lane) * TURN_S) / turns, byResponseTime), 1, MAX_BATCH);
}

/** How many more turns the lane could use now. */
export function vacancies(state: CrawlState, lane: Lane, now: number): number {
  if (state.stage !== "crawling" || state.revision) return 0;
  const leases = [...state.leases.values()].filter(({ origin }) => origin === lane.origin);
  if (!lane.isAudited) return leases.length > 0 ? 0 : 1;
  if (!lane.isAgreed) return 0;
  if (!needsRobots(lane, now)) {
    return turnsWanted(state, lane) - leases.filter(({ workingUntil }) => workingUntil > now).length;
  }
  const hopLane = lane.robots.hop && state.lanes.get(originOf(lane.robots.hop.url));
  const isBlocked = leases.some(({ isRobots }) => isRobots) || (hopLane?.isAudited && !hopLane.isAgreed);
  return isBlocked || lane.robots.retryAt > now ? 0 : 1;
}

export function turnsToInvite(crawl: Crawl, lane: Lane, now: number): number {
  const free = lane.restUntil > now ? 0 : vacancies(crawl.state, lane, now);
  return free > 0 ? Math.ceil(nextInLine(crawl, lane, free * SLOTS_PER_TURN).length / SLOTS_PER_TURN) : 0;
}

// The Origin object's alarm ends a rest. The crawl's own invitation follows only in case that one is lost.
const WAKE_GRACE_MS = 2000;

/** An external host must not keep the audit waiting. Its remaining links are left for a resume. */
export function defer(state: CrawlState, lane: GuestLane, why: string, now: number): void {
  if (lane.deferral !== null) return;
  Object.assign(lane, { deferral: why, restUntil: 0, setbacks: 0 });
  const message = `The remaining links to ${lane.origin} are deferred: ${why}.`;
  addToJournal(state, { at: now, event: "deferral", message, origin: lane.origin });
}

export function rest(state: CrawlState, lane: Lane, { until, isHold }: Rest, now: number): void {
  if (until <= now || (!lane.isAudited && lane.deferral !== null)) return;
  lane.restUntil = until + WAKE_GRACE_MS;
  if (lane.isAudited || !isHold) return;
  lane.waitedMs += Math.max(0, until - Math.max(now, lane.heldUntil));
  lane.heldUntil = until;
  if (lane.waitedMs > MAX_GUEST_WAIT_MS)
    defer(state, lane, `the host asked for a wait of over ${MAX_GUEST_WAIT_MS / 1000} s`, now);
}

/** Opens lanes for a few external origins at a time, and closes those that have run dry. */
export function rotateGuestLanes(crawl: Crawl, now: number): void {
  const { state, frontier } = crawl;
  const leased = new Set([...state.leases.values()].map(({ origin }) => origin));
  const open: GuestLane[] = [];
  for (const lane of state.lanes.values()) {
    if (lane.isAudited) continue;
    if (leased.has(lane.origin) || nextInLine(crawl, lane, 1).length > 0) {
      open.push(lane);
      continue;
    }
    state.lanes.delete(lane.origin);
    if (lane.waitedMs > 0 || lane.silences > 0 || lane.deferral) crawl.put(`guest ${state.run} ${lane.origin}`, lane);
  }

  const working = open.filter(({ restUntil }) => restUntil <= now).length;
  let room = Math.min(MAX_WORKING_GUESTS - working, MAX_OPEN_GUESTS - open.length);
  for (const origin of frontier.origins()) {
    if (room <= 0) return;
    if (state.lanes.has(origin)) continue;
    const fresh: GuestLane = {
      ...idleLane(origin),
      isAudited: false,
      waitedMs: 0,
      heldUntil: 0,
      silences: 0,
      deferral: null,
    };
    state.lanes.set(origin, crawl.get(`guest ${state.run} ${origin}`) ?? fresh);
    room--;
  }
}
