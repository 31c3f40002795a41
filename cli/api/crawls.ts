import { COMMAND } from "../show/words";
import type { Client } from "./client";
import type { Crawl } from "./shapes";

export const crawlPath = (id: string) => `/crawls/${encodeURIComponent(id)}`;

/** Without an id, the newest crawl. */
export async function findCrawl(client: Client, id: string | undefined): Promise<Crawl> {
  const wanted = id ?? (await client.page<Crawl>("/crawls", { limit: 1 })).items[0]?.id;
  if (wanted === undefined) throw new Error(`There is no crawl yet. Start one with: ${COMMAND} crawl URL`);
  return client.json(crawlPath(wanted));
}

/** On a server the newest crawl may be someone else's. */
export function checkOwnCrawl(id: string | undefined, server: string | undefined): void {
  if (server && id === undefined) throw new Error("With --server, give the crawl's id. `andante list` shows them.");
}
