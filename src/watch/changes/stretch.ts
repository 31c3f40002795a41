// Two large sets are compared a stretch at a time, in the order of their index, so that no query grows with a site.
import { type Listing, writeCursor } from "../../platform/paging";

export const STRETCH_ROWS = 1000;
/** For one call of the API. */
export const MAX_STRETCHES = 20;

/** Sorts after every URL. */
export const LAST_URL = "\u{10FFFF}";

export interface Stretch<Item, Key> {
  items: Item[];
  /** Where the next stretch starts, or null after the last. */
  next: Key | null;
}

/** Rows that an index holds in order of `url`: a table and a condition, and the values for it. */
type Side = [from: string, ...values: unknown[]];

/** The URL up to which neither side has more than a stretch of rows past `after`. */
export async function findEdge(db: D1Database, after: string, sides: Side[]): Promise<string> {
  const edges = sides.map(
    ([from]) => `coalesce((SELECT url FROM ${from} AND url > ? ORDER BY url LIMIT 1 OFFSET ${STRETCH_ROWS - 1}), ?)`,
  );
  const edge = await db
    .prepare(`SELECT min(${edges.join()}) AS edge`)
    .bind(...sides.flatMap(([, ...values]) => [...values, after, LAST_URL]))
    .first<string>("edge");
  return edge ?? LAST_URL;
}

/** Where little has changed a page may be short, or empty, and still have a `next_cursor`. */
export async function fillPage<Item, Key>(
  read: (after: Key) => Promise<Stretch<Item, Key>>,
  page: { after: Key; limit: number; isWanted(item: Item): boolean; keyOf(item: Item): Key },
): Promise<Listing<Item>> {
  const items: Item[] = [];
  let next: Key | null = page.after;
  for (let count = 0; next !== null && count < MAX_STRETCHES && items.length < page.limit; count++) {
    const stretch: Stretch<Item, Key> = await read(next);
    items.push(...stretch.items.filter(page.isWanted));
    next = stretch.next;
  }
  const last = items.length > page.limit ? items[page.limit - 1] : undefined;
  if (last !== undefined) next = page.keyOf(last);
  return { items: items.slice(0, page.limit), next_cursor: next === null ? null : writeCursor(next) };
}
