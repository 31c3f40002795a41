import type { Client } from "./client";
import { crawlPath } from "./crawls";
import type { JournalEntry } from "./shapes";

/** Reads a crawl's journal as it grows. The last page has no cursor past it, so that page is read again. */
export class JournalTail {
  private cursor = "";
  private seen = 0;

  constructor(
    private readonly client: Client,
    private readonly id: string,
  ) {}

  async readNew(): Promise<JournalEntry[]> {
    const entries: JournalEntry[] = [];
    for (;;) {
      const query = { limit: 100, cursor: this.cursor };
      const { items, next_cursor } = await this.client.page<JournalEntry>(`${crawlPath(this.id)}/journal`, query);
      entries.push(...items.slice(this.seen));
      this.seen = next_cursor === null ? items.length : 0;
      if (next_cursor === null) return entries;
      this.cursor = next_cursor;
    }
  }
}
