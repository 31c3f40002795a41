import { createRoute, z } from "@hono/zod-openapi";
import { listFindings, summariseRules } from "../audit/findings";
import { listLinks } from "../audit/links";
import { RULES } from "../audit/rules";
import { SEVERITIES } from "../audit/rules/rule";
import { findingView, linkView, ruleResult, ruleView, toRuleView } from "../audit/views";
import { getCrawlRecord } from "../crawl/crawls";
import { type Listing, listingOf, type Paging, pagingFields, readCursor, toListing } from "../platform/paging";
import { createRouter, idParam, jsonReply, problemReplies } from "./router";

export const auditRoutes = createRouter();

const tags = ["Audit"];

/** As `new URL` spells it, which is how a crawl stores it. */
const storedUrl = z.string().transform((typed) => URL.parse(typed.trim())?.href ?? typed);

// There are more rules than the usual page holds, and a client wants them all.
const rulePaging = z.strictObject({ ...pagingFields, limit: pagingFields.limit.unwrap().default(1000) });

function pageOf<Item>(items: Item[], paging: Paging): Listing<Item> {
  const rest = [...items.entries()].slice(readCursor(paging, z.int().min(0)) ?? 0);
  return toListing(
    rest,
    paging,
    ([index]) => index + 1,
    ([, item]) => item,
  );
}

auditRoutes.openapi(
  createRoute({
    method: "get",
    path: "/rules",
    tags,
    summary: "Explain every rule",
    request: { query: rulePaging },
    responses: { 200: jsonReply("The rules, by group", listingOf(ruleView)), ...problemReplies },
  }),
  (c) => c.json(pageOf(RULES.map(toRuleView), c.req.valid("query")), 200),
);

auditRoutes.openapi(
  createRoute({
    method: "get",
    path: "/crawls/{id}/findings",
    tags,
    summary: "List a crawl's findings",
    request: {
      params: idParam,
      query: z.strictObject({
        rule: z.string().optional(),
        severity: z.enum(SEVERITIES).optional(),
        url: storedUrl.optional(),
        ...pagingFields,
      }),
    },
    responses: { 200: jsonReply("Errors first, then by rule and URL", listingOf(findingView)), ...problemReplies },
  }),
  async (c) => {
    const { id } = c.req.valid("param");
    await getCrawlRecord(c.env, id);
    return c.json(await listFindings(c.env, id, c.req.valid("query")), 200);
  },
);

auditRoutes.openapi(
  createRoute({
    method: "get",
    path: "/crawls/{id}/rules",
    tags,
    summary: "Count what each rule judged and flagged",
    request: { params: idParam, query: rulePaging },
    responses: { 200: jsonReply("Every rule, errors first", listingOf(ruleResult)), ...problemReplies },
  }),
  async (c) => {
    const { id } = c.req.valid("param");
    await getCrawlRecord(c.env, id);
    return c.json(pageOf(await summariseRules(c.env, id), c.req.valid("query")), 200);
  },
);

auditRoutes.openapi(
  createRoute({
    method: "get",
    path: "/crawls/{id}/links",
    tags,
    summary: "List the links from a page, or to a URL",
    request: {
      params: idParam,
      query: z.strictObject({
        from: storedUrl.optional().describe("Every link on this page"),
        to: storedUrl.optional().describe("The first 100 pages that point to this URL, once the crawl has ended"),
        ...pagingFields,
      }),
    },
    responses: { 200: jsonReply("The links", listingOf(linkView)), ...problemReplies },
  }),
  async (c) => {
    const { id } = c.req.valid("param");
    await getCrawlRecord(c.env, id);
    return c.json(await listLinks(c.env, id, c.req.valid("query")), 200);
  },
);
