import type { Listing } from "../../platform/paging";
import { Problem } from "../../platform/problem";

/** An invocation may call D1 1,000 times. Half is kept as margin, and a few calls go to the crawl itself. */
export const MAX_READS = 480;

export const tooLargeToExport = () =>
  new Problem(413, "too_large", "The crawl is too large for this file. Read it in pages from the API instead.");

/** Every page of a list. It throws rather than stop short. */
export async function* allPages<Item>(
  list: (cursor: string | undefined) => Promise<Listing<Item>>,
  readsPerPage = 1,
): AsyncGenerator<Item[]> {
  let cursor: string | undefined;
  for (let reads = readsPerPage; reads <= MAX_READS; reads += readsPerPage) {
    const { items, next_cursor } = await list(cursor);
    yield items;
    if (next_cursor === null) return;
    cursor = next_cursor;
  }
  throw tooLargeToExport();
}

export async function* mapPages<Item, Result>(pages: AsyncIterable<Item>, map: (page: Item) => Result) {
  for await (const page of pages) yield map(page);
}
