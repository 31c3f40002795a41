import { createRoute, type z } from "@hono/zod-openapi";
import { getCrawlRecord } from "../crawl/crawls";
import { diagnosticsView, getDiagnostics } from "../crawl/diagnostics";
import { journalItem, journalQuery, listJournal } from "../crawl/journal";
import { getPace, getPending } from "../crawl/progress";
import { listUrls, urlQuery, urlView } from "../crawl/urls";
import { paceView, pendingView } from "../crawl/view";
import { listingOf } from "../platform/paging";
import { createRouter, idParam, jsonReply, problemReplies } from "./router";

export const crawlResultRoutes = createRouter();

const reading = <Path extends string, Schema extends z.ZodType>(path: Path, summary: string, schema: Schema) => ({
  method: "get" as const,
  path,
  tags: ["Crawls"],
  summary,
  request: { params: idParam },
  responses: { 200: jsonReply(summary, schema), ...problemReplies },
});

crawlResultRoutes.openapi(
  createRoute({
    ...reading("/{id}/urls", "The settled URLs", listingOf(urlView)),
    request: { params: idParam, query: urlQuery },
  }),
  async (c) => {
    const { view } = await getCrawlRecord(c.env, c.req.valid("param").id);
    return c.json(await listUrls(c.env, view.id, c.req.valid("query")), 200);
  },
);

crawlResultRoutes.openapi(
  createRoute({
    ...reading("/{id}/journal", "Each start, refusal, step, hold, stop, resume and end", listingOf(journalItem)),
    request: { params: idParam, query: journalQuery },
  }),
  async (c) => {
    const { view } = await getCrawlRecord(c.env, c.req.valid("param").id);
    return c.json(await listJournal(c.env, view.id, c.req.valid("query")), 200);
  },
);

crawlResultRoutes.openapi(
  createRoute(reading("/{id}/pending", "What is waiting, by folder and by query parameter", pendingView)),
  async (c) => c.json(await getPending(c.env, c.req.valid("param").id), 200),
);

crawlResultRoutes.openapi(createRoute(reading("/{id}/pace", "The measured rate over time", paceView)), async (c) =>
  c.json(await getPace(c.env, c.req.valid("param").id), 200),
);

crawlResultRoutes.openapi(
  createRoute(
    reading("/{id}/diagnostics", "What a site's host needs to find the refusals in its logs", diagnosticsView),
  ),
  async (c) => c.json(await getDiagnostics(c.env, c.req.valid("param").id), 200),
);
