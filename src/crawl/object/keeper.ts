import { originObject } from "../../pacing/origin-object";
import { sendJobs } from "../../platform/jobs";
import { retrying } from "../../platform/retry";
import { readSettings } from "../../platform/settings";
import { beginAnalysis, catchUp, nextDeadline, stoppedBy } from "./course";
import { Crawl } from "./crawl";
import { Invitations } from "./invitations";
import { Outbox } from "./outbox";
import { publish } from "./publishing";
import { isNews, takeStanding, termsOf } from "./standing";
import { auditedLanes, close } from "./state";

const PUBLISH_EVERY_MS = 5000;
const ANALYSIS_WATCHDOG_MS = 30_000;
const RETRY_MS = 3000;

/** Keeps one crawl in step with the world: its storage, the queue, its origins, D1 and its alarm. */
export class Keeper {
  crawl: Crawl | null;
  readonly invitations = new Invitations();
  /** Origins that may have stepped or held since they were last asked. */
  readonly unheard = new Set<string>();
  private readonly outbox: Outbox;
  private publishedAt = 0;
  private analysisDueAt = 0;
  private alarmAt = Number.POSITIVE_INFINITY;
  private last: Promise<unknown> = Promise.resolve();
  private next: Promise<void> | null = null;

  constructor(
    private readonly storage: DurableObjectStorage,
    private readonly env: Env,
  ) {
    this.crawl = Crawl.load(storage);
    this.outbox = new Outbox(env);
  }

  /** Reads, decides and writes in one synchronous transaction. Then invites turns, and arms the alarm. */
  change<T>(apply: (crawl: Crawl, now: number) => T): T | null {
    const { crawl } = this;
    if (!crawl) return null;
    const now = Date.now();
    try {
      const result = this.storage.transactionSync(() => {
        const value = apply(crawl, now);
        catchUp(crawl, now);
        crawl.save();
        return value;
      });
      // If the send fails, the invitations expire and are made again.
      void this.outbox.send(this.invitations.issue(crawl, now));
      this.armFor(crawl, now);
      return result;
    } catch (error) {
      this.crawl = Crawl.load(this.storage);
      throw error;
    }
  }

  /** Does what needs other services. Calls run one at a time, and those that would wait together share one run. */
  reconcile(): Promise<void> {
    this.next ??= this.inOrder(() => {
      this.next = null;
      return this.reconcileNow();
    });
    return this.next;
  }

  async alarm(): Promise<void> {
    this.alarmAt = Number.POSITIVE_INFINITY;
    // Never throws, because the runtime gives up on an alarm that keeps failing.
    try {
      this.change(() => {});
      await this.reconcile();
    } catch (error) {
      console.error(error);
      this.arm(Date.now() + RETRY_MS);
    }
  }

  erase(): Promise<void> {
    return this.inOrder(async () => {
      if (this.crawl && this.crawl.state.stage !== "ended") await this.leaveOrigins(this.crawl);
      this.crawl = null;
      this.alarmAt = Number.POSITIVE_INFINITY;
      await this.storage.deleteAll();
    });
  }

  private inOrder(work: () => Promise<void>): Promise<void> {
    const done = this.last.then(work);
    this.last = done.catch(() => this.arm(Date.now() + RETRY_MS));
    return done;
  }

  private async reconcileNow(): Promise<void> {
    if (this.crawl?.state.stage === "crawling") await this.hearOrigins(this.crawl);
    if (this.crawl?.state.stage === "closing") {
      // Judged before the origins are heard, so that no last 429 can come after their final word.
      const isDrained = this.crawl.state.leases.size === 0;
      await this.hearOrigins(this.crawl);
      if (isDrained) {
        await this.leaveOrigins(this.crawl);
        this.analysisDueAt = 0;
        this.change(({ state }, now) => beginAnalysis(state, now));
      }
    }
    await this.publish();
    const state = this.crawl?.state;
    if (state?.stage === "analysing" && Date.now() >= this.analysisDueAt) {
      await sendJobs(this.env, [{ kind: "analyse", crawlId: state.id, generation: state.generation }]);
      this.analysisDueAt = Date.now() + ANALYSIS_WATCHDOG_MS;
      this.arm(this.analysisDueAt);
    }
  }

  private async hearOrigins({ state }: Crawl): Promise<void> {
    const isClosing = state.stage === "closing";
    const lanes = auditedLanes(state).filter((lane) => this.unheard.delete(lane.origin) || !lane.isAgreed || isClosing);
    const hear = lanes.map(async (lane) => {
      const standing = await retrying(
        async () => await originObject(this.env, lane.origin).agree(termsOf(state, lane)),
      );
      // Only for show, so it is stored with whatever change comes next.
      lane.measuredRate = standing?.measuredRate ?? 0;
      if (!standing || !isNews(state, lane, standing)) return;
      this.change((crawl) => {
        const current = crawl.state.lanes.get(lane.origin);
        if (current?.isAudited) takeStanding(crawl.state, current, standing);
      });
    });
    await Promise.all(hear);
  }

  private async leaveOrigins({ state }: Crawl): Promise<void> {
    const leave = (origin: string) => retrying(() => originObject(this.env, origin).leave(state.id));
    await Promise.all(auditedLanes(state).map(({ origin }) => leave(origin)));
  }

  /** At once when the journal has news, as it does at each change of stage. Otherwise only to keep lists fresh. */
  private async publish(): Promise<void> {
    const state = this.crawl?.state;
    const entries = state?.unpublished.length ?? 0;
    const now = Date.now();
    if (!state || (entries === 0 && (state.stage !== "crawling" || now - this.publishedAt < PUBLISH_EVERY_MS))) return;
    const isFull = (await publish(this.env.DB, state, now)) > readSettings(this.env).storageLimitBytes;
    this.publishedAt = now;
    if (entries === 0 && !isFull) return;
    this.change(({ state: current }) => {
      current.unpublished.splice(0, entries);
      if (isFull) close(current, stoppedBy("storage_full"));
    });
  }

  private armFor(crawl: Crawl, now: number): void {
    const { state } = crawl;
    // Work for `reconcile` is normally done at once. The alarm is for when the object is reset first.
    const hasWork =
      state.unpublished.length > 0 ||
      (state.stage === "closing" && state.leases.size === 0) ||
      (state.stage === "crawling" && auditedLanes(state).some(({ isAgreed }) => !isAgreed));
    if (hasWork) this.arm(now + RETRY_MS);
    if (state.stage === "analysing") this.arm(Math.max(this.analysisDueAt, now + RETRY_MS));
    else if (state.stage !== "ended") this.arm(Math.min(nextDeadline(crawl, now), this.invitations.nextExpiry()));
  }

  /** Only ever brings the alarm forward: setting it is a billed write, and one that rings early just sets the next. */
  private arm(at: number): void {
    if (!this.crawl || (at >= this.alarmAt && this.alarmAt > Date.now()) || !Number.isFinite(at)) return;
    this.alarmAt = at;
    void this.storage.setAlarm(Math.ceil(at));
  }
}
