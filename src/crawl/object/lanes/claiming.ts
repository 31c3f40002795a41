import { MAX_TIMEOUT_S } from "../../../contract/crawl-limits";
import {
  LAST_ANSWER_MS,
  type Lease,
  MAX_ATTEMPTS,
  type Skip,
  SLOTS_PER_TURN,
  START_WINDOW_MS,
  type Task,
} from "../../lease";
import type { Crawl } from "../crawl";
import { hasProbesDue, takeProbes } from "../extras/setup-checks";
import { type Entry, keyOf } from "../frontier/entry";
import { isSuspectPlace, nextInLine } from "../frontier/order";
import type { CrawlState } from "../state";
import { batchSize, hasErrand, turnsWanted, vacancies } from "./capacity";
import type { Lane } from "./lane";
import { needsRobots, robotsSkip, robotsTask } from "./robots-gate";
import { targetOf } from "./targets";

const MAX_LOST_LEASES = 3;
// A firewall that drops port 80 must not keep a finished crawl waiting.
const MAX_SETUP_TIMEOUT_S = 6;
const WRITE_MS = 5500;
// URLs that are settled without a request cost no permit, so a lease takes them beyond its batch.
const MAX_SKIPS = 200;

function trapSkip(crawl: Crawl, { foundOn }: Entry): Skip {
  const [source] = crawl.frontier.find([keyOf({ role: "page", url: foundOn ?? "" })]).values();
  const hash = source?.result?.textHash;
  const error = "Not requested: its path repeats one segment four times, the mark of a crawl trap";
  const isProvenTrap = hash !== undefined && crawl.isRepeatedText(hash);
  return { outcome: "deferred", error, isRefused: true, obstacle: "trap", isProvenTrap };
}

function skipOf(crawl: Crawl, lane: Lane, entry: Entry): Skip | null {
  if ((entry.lostLeases ?? 0) >= MAX_LOST_LEASES) {
    const error = `Andante was cut off ${MAX_LOST_LEASES} times while reading this URL, and gave up on it`;
    return { outcome: "network_error", error, isRefused: true, obstacle: "not_sent" };
  }
  if (lane.isAudited) return robotsSkip(crawl, lane, entry.url) ?? (entry.isSuspect ? trapSkip(crawl, entry) : null);
  return lane.deferral === null ? null : { outcome: "deferred", error: `Not checked: ${lane.deferral}` };
}

function toTask({ run }: CrawlState, entry: Entry, skip: Skip | null): Task {
  const { url, role, id, depth, foundOn, sitemap } = entry;
  if (entry.isLeavingOut) return { kind: "leave_out", subject: role, id, url };
  const common = { url, skip, secondTry: entry.secondTry, isLastAttempt: (entry.attempts ?? 0) + 1 >= MAX_ATTEMPTS };
  if (role === "sitemap")
    return {
      ...common,
      kind: role,
      source: "default",
      parent: null,
      depth: 1,
      ...sitemap,
      isRechecked: entry.recheckedIn === run.number,
    };
  return {
    ...common,
    kind: role,
    id,
    depth,
    foundOn,
    isStart: entry.isStart === true,
    isFromSearch: entry.isFromSearch,
  };
}

/** A sitemap needs a whole turn, and a URL that was in a lost lease may be what killed it. */
const goesAlone = (entry: Entry) => entry.role === "sitemap" || (entry.lostLeases ?? 0) > 0;

interface Taken {
  entry: Entry;
  skip: Skip | null;
  isCharged: boolean;
}

/**
 * A short queue is shared between all of the lane's turns: one that took it whole could not fill the ceiling alone.
 * They leave half, which keeps the next turns busy while new links are stored. With `isQueueLate`, those would come too late.
 */
function leaseSize(crawl: Crawl, lane: Lane, isQueueLate: boolean): number {
  const full = batchSize(crawl.state, lane);
  const turns = turnsWanted(crawl.state, lane);
  const shares = turns > 1 && !isQueueLate ? 2 * turns : turns;
  const share = Math.ceil(nextInLine(crawl, lane, full * shares).length / shares);
  return Math.min(full, Math.max(share, SLOTS_PER_TURN));
}

function takeEntries(crawl: Crawl, lane: Lane, batch: number): Taken[] {
  const { state, frontier } = crawl;
  const taken: Taken[] = [];
  let requests = 0;
  while (requests < batch && taken.length - requests < MAX_SKIPS) {
    const line = nextInLine(crawl, lane, batch - requests);
    // A suspected trap is judged by the pages before it, and those in this lease have not been read yet.
    if (requests > 0 && line.some(isSuspectPlace)) break;
    const entries = frontier.find(line.map(({ key }) => key));
    for (const place of line) {
      const entry = entries.get(place.key);
      if (!entry) throw new Error(`${place.key} is queued but not known`);
      if (goesAlone(entry) && taken.length > 0) return taken;
      const skip = skipOf(crawl, lane, entry);
      const isRequested = !skip && !entry.isLeavingOut;
      const isCharged =
        isRequested && lane.isAudited && entry.role === "page" && !entry.isCharged && !entry.isFromSearch;
      if (isCharged && state.known.pagesTaken >= state.options.max_pages) return taken;
      if (isCharged) state.known.pagesTaken++;
      if (isRequested) requests++;
      crawl.queue.remove(place);
      taken.push({ entry, skip, isCharged });
      if (goesAlone(entry)) return taken;
    }
    // A second look at the queue would reach what must wait for these pages: the next depth, or a render's assets.
    const { max_depth, render } = state.options;
    if (line.length === 0 || (requests > 0 && (max_depth !== null || render !== "never"))) break;
  }
  return taken;
}

function timeoutOf({ options }: CrawlState, task: Task | undefined): number {
  // A sitemap is stored while it streams, and that time is not the site's.
  if (task?.kind === "sitemap") return MAX_TIMEOUT_S;
  return task?.kind === "setup" ? Math.min(options.timeout_s, MAX_SETUP_TIMEOUT_S) : options.timeout_s;
}

/** Leases the lane's next work to a turn. Null if there is none for it, as when its invitation was late or doubled. */
export function claim(crawl: Crawl, origin: string, isQueueLate: boolean, now: number): Lease | null {
  const { state } = crawl;
  const lane = state.lanes.get(origin);
  if (!lane || vacancies(state, lane, now, isQueueLate) <= 0) return null;
  if (!hasErrand(state, lane) && nextInLine(crawl, lane, 1).length === 0) return null;
  // A rest after a failed turn is enforced here. Any other rest is the Origin object's, which withholds the permit.
  if (lane.setbacks > 0 && lane.restUntil > now) return null;
  lane.restUntil = 0;

  const isRobots = lane.isAudited && needsRobots(lane, now);
  if (isRobots) lane.robots.ceilingWhenAsked = lane.ladder.ceiling;
  const checks = !isRobots && hasProbesDue(state, lane) ? takeProbes(crawl) : null;
  const taken = isRobots || checks ? [] : takeEntries(crawl, lane, leaseSize(crawl, lane, isQueueLate));
  const tasks = isRobots
    ? [robotsTask(crawl, lane)]
    : (checks ?? taken.map(({ entry, skip }) => toTask(state, entry, skip)));
  const timeoutMs = timeoutOf(state, tasks[0]) * 1000;
  const number = ++state.lastLease;
  crawl.put(
    `lease ${number}`,
    taken.map(({ entry }) => entry.key),
  );
  state.leases.set(number, {
    origin,
    isRobots,
    probes: checks?.map(({ probe }) => probe),
    open: new Set(tasks.keys()),
    charged: new Set(taken.flatMap(({ isCharged }, position) => (isCharged ? [position] : []))),
    depth: Math.min(
      ...taken.map(({ entry }) => (entry.role === "page" ? entry.depth : null) ?? Number.POSITIVE_INFINITY),
    ),
    workingUntil: now + START_WINDOW_MS,
    expiresAt: now + (state.options.render === "never" ? START_WINDOW_MS + timeoutMs : LAST_ANSWER_MS) + WRITE_MS,
  });

  const { options, scope, allowPrivate } = state;
  return {
    crawlId: state.id,
    database: state.database,
    run: state.run.number,
    createdAt: state.createdAt,
    number,
    origin,
    // The twins that the checks of the host ask are most likely the same server.
    target: {
      ...targetOf(crawl, new URL(tasks[0]?.url ?? origin)),
      guestCeiling: checks && lane.isAudited ? lane.ladder.ceiling : undefined,
    },
    options,
    scope,
    timeoutMs,
    allowPrivate,
    tasks,
  };
}
