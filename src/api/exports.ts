import { createRoute, z } from "@hono/zod-openapi";
import { EXPORT_NAMES, exportCrawl } from "../audit/exports";
import { redirectView, VERDICTS } from "../audit/redirect-verdicts";
import { listRedirects } from "../audit/redirects";
import { getCrawl } from "../crawl/crawls";
import { listingOf, pagingFields } from "../platform/paging";
import { createRouter, idParam, jsonReply, problemReplies } from "./router";

export const exportRoutes = createRouter();

const tags = ["Audit"];

exportRoutes.openapi(
  createRoute({
    method: "get",
    path: "/{id}/redirects",
    tags,
    summary: "Give each row of a redirect map its verdict",
    request: { params: idParam, query: z.strictObject({ verdict: z.enum(VERDICTS).optional(), ...pagingFields }) },
    responses: { 200: jsonReply("In the order of the map", listingOf(redirectView)), ...problemReplies },
  }),
  async (c) => {
    const { id } = await getCrawl(c.env, c.req.valid("param").id);
    return c.json(await listRedirects(c.env, id, c.req.valid("query")), 200);
  },
);

const name = z.string().describe(`One of ${EXPORT_NAMES.join(", ")}; or a part, such as sitemap-2.xml`);

exportRoutes.openapi(
  createRoute({
    method: "get",
    path: "/{id}/export/{name}",
    tags,
    summary: "Download a crawl's results as a file",
    request: { params: idParam.extend({ name }) },
    responses: { 200: { description: "The file, as an attachment" }, ...problemReplies },
  }),
  (c) => {
    const params = c.req.valid("param");
    return exportCrawl(c.env, params.id, params.name, c.req.url);
  },
);
