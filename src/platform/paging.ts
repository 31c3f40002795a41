import { z } from "zod";
import { invalidField } from "./problem";

export interface Paging {
  limit: number;
  cursor?: string | undefined;
}

export interface Listing<Item> {
  items: Item[];
  next_cursor: string | null;
}

export const pagingFields = {
  limit: z.coerce.number().int().min(1).max(1000).default(100),
  cursor: z.string().optional().describe("The `next_cursor` of the previous page. Opaque."),
};

export const listingOf = <Item extends z.ZodType>(item: Item) =>
  z.object({ items: z.array(item), next_cursor: z.string().nullable() });

/** The key of the last row that the client has seen, or undefined on the first page. */
export function readCursor<Key>({ cursor }: Paging, key: z.ZodType<Key>): Key | undefined {
  if (!cursor) return undefined;
  try {
    return key.parse(JSON.parse(decodeURIComponent(atob(cursor.replaceAll("-", "+").replaceAll("_", "/")))));
  } catch {
    throw invalidField("cursor", "is not the next_cursor of this list");
  }
}

export const writeCursor = (key: unknown) =>
  btoa(encodeURIComponent(JSON.stringify(key)))
    .replaceAll("+", "-")
    .replaceAll("/", "_")
    .replaceAll("=", "");

/** Makes a page from a query that asked for `limit + 1` rows. */
export function toListing<Row, Item>(
  rows: Row[],
  { limit }: Paging,
  keyOf: (row: Row) => unknown,
  toItem: (row: Row) => Item,
): Listing<Item> {
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return { items: rows.slice(0, limit).map(toItem), next_cursor: last === undefined ? null : writeCursor(keyOf(last)) };
}
