import { createRoute, z } from "@hono/zod-openapi";
import { listingOf } from "../platform/paging";
import { changeCountsView, countChanges } from "../watch/changes/counts";
import { findingChangeQuery, findingChangeView, listFindingChanges } from "../watch/changes/findings";
import { listUrlChanges, sinceField, urlChangeQuery, urlChangeView } from "../watch/changes/urls";
import { createRouter, idParam, jsonReply, problemReplies } from "./router";

export const changeRoutes = createRouter();

const common = { method: "get" as const, tags: ["Changes"] };
const description = "A page may be short, or empty, and still have a `next_cursor`.";

changeRoutes.openapi(
  createRoute({
    ...common,
    path: "/{id}/changes",
    summary: "The pages that differ from an earlier crawl",
    description,
    request: { params: idParam, query: urlChangeQuery },
    responses: { 200: jsonReply("In order of URL", listingOf(urlChangeView)), ...problemReplies },
  }),
  async (c) => c.json(await listUrlChanges(c.env, c.req.valid("param").id, c.req.valid("query")), 200),
);

changeRoutes.openapi(
  createRoute({
    ...common,
    path: "/{id}/changes/findings",
    summary: "The findings that differ from an earlier crawl",
    description,
    request: { params: idParam, query: findingChangeQuery },
    responses: { 200: jsonReply("Errors first", listingOf(findingChangeView)), ...problemReplies },
  }),
  async (c) => c.json(await listFindingChanges(c.env, c.req.valid("param").id, c.req.valid("query")), 200),
);

changeRoutes.openapi(
  createRoute({
    ...common,
    path: "/{id}/changes/counts",
    summary: "How many pages and findings differ from an earlier crawl",
    request: { params: idParam, query: z.strictObject({ since: sinceField }) },
    responses: { 200: jsonReply("The counts", changeCountsView), ...problemReplies },
  }),
  async (c) => c.json(await countChanges(c.env, c.req.valid("param").id, c.req.valid("query").since), 200),
);
