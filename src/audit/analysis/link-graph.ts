import type { Columns } from "./columns";
import type { StepStore } from "./store";

export interface PageEdges {
  id: number;
  edges: number[];
}

const MAX_CHARS_PER_READ = 2_000_000;
/** What a page costs beside its edges, counted in characters of them. */
export const PAGE_CHARS = 150;
// An edge takes about eight characters in D1 and four bytes in memory.
const MAX_HELD_CHARS = 24_000_000;
// The columns need the same memory.
const ID_CHARS = 20;
const HELD_EDGE_COST = 0.25;

/** Reads the edges of pages. A graph of up to some three million links is read once in a step, a larger one as needed. */
export class LinkGraph {
  private held: Map<number, number[]> | undefined;

  constructor(
    private readonly store: StepStore,
    private readonly columns: Columns,
    private readonly size: { graphChars: number; idCount: number },
  ) {}

  /** The next pages that have links, in the order of their ids. None when the last has been given. */
  async pagesAfter(afterId: number, isWanted?: (id: number) => boolean): Promise<PageEdges[]> {
    return this.edgesOf(await this.idsAfter(afterId, isWanted));
  }

  /** The edges of as many of these pages, from the first, as fit in one read. */
  async edgesOf(candidates: Iterable<number>): Promise<PageEdges[]> {
    const ids = await this.fitting(candidates);
    if (ids.length === 0) return [];
    const fits = this.size.graphChars + this.size.idCount * ID_CHARS <= MAX_HELD_CHARS;
    const found = fits ? await this.whole() : await this.load(ids, new Map());
    const pages = ids.map((id) => ({ id, edges: found.get(id) ?? [] }));
    this.store.spend(pages.reduce((sum, { edges }) => sum + (edges.length + 10) * HELD_EDGE_COST, 0));
    return pages;
  }

  private async idsAfter(afterId: number, isWanted = (_id: number) => true): Promise<Iterable<number>> {
    const edgeChars = await this.columns.read("edgeChars");
    return (function* () {
      for (let id = afterId + 1; id < edgeChars.length; id++) if (edgeChars[id] && isWanted(id)) yield id;
    })();
  }

  private async fitting(candidates: Iterable<number>): Promise<number[]> {
    const edgeChars = await this.columns.read("edgeChars");
    const ids: number[] = [];
    let chars = 0;
    for (const id of candidates) {
      ids.push(id);
      chars += (edgeChars[id] ?? 0) + PAGE_CHARS;
      if (chars >= MAX_CHARS_PER_READ) break;
    }
    return ids;
  }

  private async whole(): Promise<Map<number, number[]>> {
    if (this.held) return this.held;
    this.held = new Map();
    for (let ids = [0]; ; ) {
      ids = await this.fitting(await this.idsAfter(ids.at(-1) ?? 0));
      if (ids.length === 0) return this.held;
      await this.load(ids, this.held);
    }
  }

  private async load(ids: number[], into: Map<number, number[]>): Promise<Map<number, number[]>> {
    const rows = await this.store.read<{ from_id: number; edges: string }>(
      `SELECT from_id, edges FROM links WHERE crawl_id = ?1 AND from_id IN (SELECT value FROM json_each(?2))
       ORDER BY from_id, part`,
      JSON.stringify(ids),
    );
    for (const row of rows) {
      const edges: number[] = JSON.parse(row.edges);
      into.set(row.from_id, into.get(row.from_id)?.concat(edges) ?? edges);
    }
    return into;
  }
}
