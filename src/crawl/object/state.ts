import { type Hold, NO_HOLD } from "../../pacing/hold";
import { freshLadder, type Ladder } from "../../pacing/ladder";
import type { JournalEntry } from "../journal";
import type { CrawlOptions, RetryKind } from "../options";
import type { Scope } from "../scope";
import type { Counts, CrawlView } from "../view";
import { emptySeries, type Series } from "./series";

/** Where an audited origin stands with its robots.txt. */
export interface RobotsGate {
  /** When a copy was last read, or last failed to be refreshed. Null while there is no copy. */
  readAt: number | null;
  /** Why it was given up on, in this run. */
  failure: { cause: string; wasAnswered: boolean } | null;
  hop: { url: string; count: number } | null;
  attempts: number;
  errors: number;
  lostLeases: number;
  retryAt: number;
  ceilingWhenAsked: number;
  crawlDelay: number | null;
}

interface LaneBase {
  origin: string;
  /** No turn is invited before this: the origin has sent one away. */
  restUntil: number;
  /** Turns that failed in a row through no fault of the site: Andante's own storage, or the relay. */
  setbacks: number;
  responseMs: number;
}

/** The crawl's work on one origin of the audited site. */
export interface AuditedLane extends LaneBase {
  isAudited: true;
  /** The start URL is here, or redirects here. Without its robots.txt the crawl fails. */
  isPrimary: boolean;
  /** The Origin object knows this run and its ceiling. */
  isAgreed: boolean;
  ladder: Ladder;
  hold: Hold;
  measuredRate: number;
  journalled: number;
  robots: RobotsGate;
  hasSoughtSitemaps: boolean;
  sent: Series;
}

/** The crawl's work on an external origin. It is open only while that origin has URLs waiting. */
export interface GuestLane extends LaneBase {
  isAudited: false;
  waitedMs: number;
  heldUntil: number;
  /** Requests in a row that timed out. */
  silences: number;
  /** Why its remaining links are deferred, as a clause. */
  deferral: string | null;
}

export type Lane = AuditedLane | GuestLane;

export interface OpenLease {
  origin: string;
  isRobots: boolean;
  /** Positions of the tasks not yet settled, and of those that took a unit of `max_pages`. */
  open: Set<number>;
  charged: Set<number>;
  /** Of its shallowest page. */
  depth: number;
  /** Until the turn hands over, at the latest, it counts as one of the lane's working turns. */
  workingUntil: number;
  expiresAt: number;
}

export type End = Pick<CrawlView, "stop_reason" | "error"> & { state: "finished" | "stopped" | "failed" };

export type SkipReason = "too_long" | "trap" | "known_urls" | "external_checks" | "origins" | "sitemaps";

const NO_TALLY = {
  pagesAudited: 0,
  challenged: 0,
  denied: 0,
  cutShort: 0,
  sitemapsUnread: 0,
  robotsGaveUp: 0,
  assetErrors: 0,
  assetsUnanswered: 0,
};

/** All that a crawl knows, its frontier apart. It is stored as one value, so each change is one billed row. */
export interface CrawlState {
  format: 1;
  id: string;
  scheduleId: string | null;
  createdAt: number;
  endedAt: number | null;
  options: CrawlOptions;
  scope: Scope;
  allowPrivate: boolean;

  /** `closing` grants no more leases, and waits for the open ones. */
  stage: "crawling" | "closing" | "analysing" | "ended";
  end: End | null;
  run: number;
  runStartedAt: number;
  earlierRunsMs: number;
  generation: number;
  analysingSince: number;
  only: string[] | null;
  /** A resume's pass over the frontier, while it lasts. */
  revision: { after: string; retry: RetryKind[] } | null;

  lanes: Map<string, Lane>;
  leases: Map<number, OpenLease>;
  lastLease: number;
  lastId: number;
  knownChars: number;
  sitemaps: number;
  /** The URLs to be fetched that sitemaps list. */
  listedPages: number;
  pagesTaken: number;
  parked: number;
  /** The start URL's redirects that are not yet settled. Until none is left, what is internal may still grow. */
  openLandings: number;

  counts: { internal: Counts; external: Counts };
  tally: typeof NO_TALLY;
  skipped: Partial<Record<SkipReason, number>>;
  hasShared: boolean;

  /** Rises with each change. */
  version: number;
  journalLength: number;
  /** The journal's last entries, until D1 has them. */
  unpublished: JournalEntry[];
}

export type Founding = Pick<CrawlState, "id" | "scheduleId" | "options" | "scope" | "allowPrivate" | "createdAt">;

const noCounts = (): Counts => ({
  discovered: 0,
  pending: 0,
  requests: 0,
  response: 0,
  robots_blocked: 0,
  network_error: 0,
  deferred: 0,
  by_status: {},
});

export const freshState = (founding: Founding): CrawlState => ({
  ...founding,
  format: 1,
  endedAt: null,
  stage: "crawling",
  end: null,
  run: 1,
  runStartedAt: founding.createdAt,
  earlierRunsMs: 0,
  generation: 0,
  analysingSince: 0,
  only: null,
  revision: null,
  lanes: new Map(),
  leases: new Map(),
  lastLease: 0,
  lastId: 0,
  knownChars: 0,
  sitemaps: 0,
  listedPages: 0,
  pagesTaken: 0,
  parked: 0,
  openLandings: 0,
  counts: { internal: noCounts(), external: noCounts() },
  tally: { ...NO_TALLY },
  skipped: {},
  hasShared: false,
  version: 0,
  journalLength: 0,
  unpublished: [],
});

export const idleLane = (origin: string): LaneBase => ({ origin, restUntil: 0, setbacks: 0, responseMs: 250 });

export const freshAuditedLane = (origin: string, rate: number): AuditedLane => ({
  ...idleLane(origin),
  isAudited: true,
  isPrimary: false,
  isAgreed: false,
  ladder: freshLadder(rate),
  hold: NO_HOLD,
  measuredRate: 0,
  journalled: 0,
  robots: {
    readAt: null,
    failure: null,
    hop: null,
    attempts: 0,
    errors: 0,
    lostLeases: 0,
    retryAt: 0,
    ceilingWhenAsked: rate,
    crawlDelay: null,
  },
  hasSoughtSitemaps: false,
  sent: emptySeries(),
});

export const auditedLanes = ({ lanes }: CrawlState) => [...lanes.values()].filter((lane) => lane.isAudited);

export const deadlineOf = ({ runStartedAt, earlierRunsMs, options }: CrawlState) =>
  runStartedAt + options.max_duration_s * 1000 - earlierRunsMs;

export function addToJournal(state: CrawlState, entry: JournalEntry): void {
  state.journalLength++;
  state.unpublished.push(entry);
}

/** The first cause to end a run is the one that is shown. */
export function close(state: CrawlState, end: End): void {
  if (state.stage === "crawling") Object.assign(state, { stage: "closing", end });
}
