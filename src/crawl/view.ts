import { z } from "zod";
import type { CrawlOptions } from "./options";

const counts = z.object({
  discovered: z.int(),
  pending: z.int(),
  requests: z.int(),
  response: z.int(),
  robots_blocked: z.int(),
  network_error: z.int(),
  deferred: z.int(),
  by_status: z.record(z.string(), z.int()),
});

const originView = z.object({
  origin: z.string(),
  ceiling: z.number(),
  measured_rate: z.number().describe("Requests a second over the last ten seconds; zero in a hold"),
  rungs_used: z.array(z.number()),
  held_until: z.string().nullable(),
  hold_reason: z.enum(["ladder", "retry_after"]).nullable(),
});

const warning = z.object({ code: z.string(), message: z.string() }).catchall(z.union([z.number(), z.string()]));

export const crawlView = z
  .object({
    id: z.string(),
    url: z.string(),
    schedule_id: z.string().nullable(),
    options: z.custom<CrawlOptions>().meta({ type: "object", description: "As in force, less secrets and long lists" }),
    state: z.enum(["running", "stopped", "finished", "failed"]),
    phase: z.enum(["crawling", "analysing"]).nullable(),
    stop_reason: z.enum(["manual", "max_pages", "max_duration", "only", "storage_full"]).nullable(),
    error: z.object({ code: z.string(), message: z.string() }).nullable(),
    created_at: z.string(),
    ended_at: z.string().nullable(),
    counts,
    external: counts,
    origins: z.array(originView),
    warnings: z.array(warning),
    coverage: z.object({ complete: z.boolean(), pages_audited: z.int(), reasons: z.array(z.string()) }),
  })
  .meta({ id: "Crawl" });

export type CrawlView = z.output<typeof crawlView>;
export type Counts = z.output<typeof counts>;
export type OriginView = z.output<typeof originView>;
export type Warning = z.output<typeof warning>;
