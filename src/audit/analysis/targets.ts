import type { Target } from "../rules/site-rule";
import { FLAG, has } from "./flags";
import { type Routes, trace } from "./redirects";
import type { Ending } from "./rows";
import type { StepStore } from "./store";

/** A refusal says nothing of a page. */
export const isDead = ({ outcome, status, is_refused }: Pick<Ending, "outcome" | "status" | "is_refused">) =>
  !is_refused && (outcome === "network_error" || (status !== null && status >= 400));

/** The URLs that the findings of some pages may have to speak of. */
export class Targets {
  private readonly endings = new Map<number, Ending>();
  private readonly sketches = new Map<number, string>();

  constructor(private readonly routes: Routes) {}

  add(ending: Ending, sketch: string | null | undefined): void {
    this.endings.set(ending.id, ending);
    if (sketch) this.sketches.set(ending.id, sketch);
  }

  /** Reads those that have not been added, and the ends of all their redirects. */
  async load(store: StepStore, ids: number[]): Promise<void> {
    const wanted = new Set([...this.endings.keys(), ...ids].flatMap((id) => [id, trace(this.routes, id).lastId]));
    const missing = [...wanted].filter((id) => id !== 0 && !this.endings.has(id));
    if (missing.length === 0) return;
    const rows = await store.read<Ending & { sketch: string | null }>(
      `SELECT id, url, outcome, status, error, is_refused, redirect_to, content_type, facts ->> '$.html.sketch' AS sketch
       FROM urls WHERE crawl_id = ?1 AND id IN (SELECT value FROM json_each(?2))`,
      JSON.stringify(missing),
    );
    for (const row of rows) this.add(row, row.sketch);
  }

  urlOf = (id: number | undefined) => this.endings.get(id ?? 0)?.url;

  sketchOf = (id: number) => this.sketches.get(id);

  get(id: number | undefined): Target | null {
    const ending = this.endings.get(id ?? 0);
    return ending ? this.describe(ending) : null;
  }

  describe(ending: Ending): Target {
    const is = (flag: number) => has(this.routes.flags, ending.id, flag);
    const { hops, isLoop, endId, lastId } = trace(this.routes, ending.id);
    const last = this.endings.get(lastId) ?? ending;
    return {
      url: ending.url,
      outcome: ending.outcome,
      status: ending.status,
      error: ending.error,
      contentType: ending.content_type,
      isRefused: ending.is_refused === 1,
      isDead: isDead(ending),
      isInternal: is(FLAG.internal),
      isIndexable: is(FLAG.indexable),
      isNoindex: is(FLAG.noindex),
      isCanonicalised: is(FLAG.canonicalised),
      isBlockedForGoogle: is(FLAG.blockedForGoogle),
      redirect: hops > 0 ? { hops, isLoop, to: last.redirect_to ?? last.url, end: this.get(endId) } : null,
    };
  }
}
