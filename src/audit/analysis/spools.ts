import { jsonArrays } from "../../platform/d1";
import type { Scratch } from "./scratch";

/** What each spool holds. Records are kept flat, since an array for each would cost ten times the memory. */
interface Records {
  /** By target: a page that points to it. */
  sources: [edge: number, sourceId: number];
  /** By target. */
  fragments: [targetId: number, fragment: string, sourceId: number, pages: number];
  /** By URL: something that a rule must know of it and of another. See notes.ts. */
  notes: [id: number, kind: number, otherId: number, count: number];
  /** By pair, so that the two directions meet. */
  alternates: [fromId: number, toId: number];
  /** Both by hash. See duplicates.ts. */
  hashes: [kind: number, high: number, low: number, id: number, series: number, set: number];
  bands: [band: number, id: number, text: number];
}

type Name = keyof Records;

const WIDTHS: Record<Name, number> = { sources: 2, fragments: 4, notes: 4, alternates: 2, hashes: 6, bands: 3 };

const VALUES_PER_WRITE = 100_000;

/** URLs are judged a bucket of ids at a time. */
export const BUCKET_IDS = 512;
export const bucketOf = (id: number) => Math.floor(id / BUCKET_IDS);

/** For a spool that is sorted by hash: enough buckets that each stays small, whatever the size of the site. */
export const hashBuckets = ({ idCount }: { idCount: number }) => Math.ceil(idCount / 2048);

/**
 * Sorts records into buckets across steps. One stage adds them in the order that it meets them, and a later one takes
 * a bucket at a time, so that links are turned around and duplicates meet without the whole site being in memory.
 */
export class Spools {
  private readonly held = new Map<Name, (number | string)[][]>();
  /** Roughly, of what this step has added. */
  bytes = 0;

  /** `stored` names the spools that earlier steps have written to, and is kept in the cursor. */
  constructor(
    private readonly scratch: Scratch,
    private readonly stored: string[],
  ) {}

  add<Which extends Name>(name: Which, bucket: number, record: Records[Which]): void {
    const buckets = this.held.get(name) ?? [];
    this.held.set(name, buckets);
    buckets[bucket] ??= [];
    for (const value of record) {
      buckets[bucket].push(value);
      this.bytes += typeof value === "string" ? 24 + value.length : 5;
    }
  }

  async read<Which extends Name>(name: Which, bucket: number): Promise<Iterable<Records[Which]>> {
    const parts = this.stored.includes(name) ? await this.scratch.read(`${name}:${bucket}`) : [];
    const values = [...parts.map((part): unknown[] => JSON.parse(part)), this.held.get(name)?.[bucket] ?? []].flat();
    const width = WIDTHS[name];
    return (function* () {
      for (let at = 0; at < values.length; at += width) yield values.slice(at, at + width) as Records[Which];
    })();
  }

  /** Frees a spool that no later stage reads, so that it is never saved. */
  drop(name: Name): void {
    this.held.delete(name);
  }

  async save(): Promise<void> {
    for (const [name, buckets] of this.held) {
      if (!this.stored.includes(name)) this.stored.push(name);
      // A few buckets at a time, so that the text of all is never in memory beside the numbers.
      let rows: [string, number, string][] = [];
      let count = 0;
      for (const [bucket, values = []] of buckets.entries()) {
        for (const [part, data] of jsonArrays(values).entries()) rows.push([`${name}:${bucket}`, part, data]);
        count += values.length;
        if (count < VALUES_PER_WRITE && bucket < buckets.length - 1) continue;
        await this.scratch.write(rows);
        [rows, count] = [[], 0];
      }
    }
  }
}
