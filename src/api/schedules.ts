import { createRoute, z } from "@hono/zod-openapi";
import { crawlView } from "../crawl/view";
import { listingOf, pagingFields } from "../platform/paging";
import { runSchedule } from "../watch/runs/starting";
import { scheduleChanges, scheduleRequest } from "../watch/schedule-input";
import { getSchedule, listRuns, listSchedules, runView, scheduleView } from "../watch/schedule-view";
import { createSchedule, deleteSchedule, updateSchedule } from "../watch/schedules";
import { testWebhook } from "../watch/webhooks/delivery";
import { deliveryView } from "../watch/webhooks/delivery-view";
import { createRouter, idParam, jsonBody, jsonReply, problemReplies } from "./router";

export const scheduleRoutes = createRouter();

const tags = ["Schedules"];
const byId = { params: idParam };
const query = z.strictObject(pagingFields);
const scheduleReply = { 200: jsonReply("The schedule", scheduleView), ...problemReplies };

scheduleRoutes.openapi(
  createRoute({
    method: "post",
    path: "/",
    tags,
    summary: "Create a schedule",
    request: { body: jsonBody(scheduleRequest) },
    responses: { 201: jsonReply("The schedule", scheduleView), ...problemReplies },
  }),
  async (c) => c.json(await createSchedule(c.env, c.req.valid("json"), c.req.url), 201),
);

scheduleRoutes.openapi(
  createRoute({
    method: "get",
    path: "/",
    tags,
    summary: "List schedules, newest first",
    request: { query },
    responses: { 200: jsonReply("The schedules", listingOf(scheduleView)), ...problemReplies },
  }),
  async (c) => c.json(await listSchedules(c.env, c.req.valid("query")), 200),
);

scheduleRoutes.openapi(
  createRoute({
    method: "get",
    path: "/{id}",
    tags,
    summary: "Read a schedule",
    request: byId,
    responses: scheduleReply,
  }),
  async (c) => c.json(await getSchedule(c.env, c.req.valid("param").id), 200),
);

scheduleRoutes.openapi(
  createRoute({
    method: "patch",
    path: "/{id}",
    tags,
    summary: "Change a schedule",
    description: "A crawl or a webhook that moves to another host loses its secrets, unless they are given again.",
    request: { ...byId, body: jsonBody(scheduleChanges) },
    responses: scheduleReply,
  }),
  async (c) => c.json(await updateSchedule(c.env, c.req.valid("param").id, c.req.valid("json"), c.req.url), 200),
);

scheduleRoutes.openapi(
  createRoute({
    method: "delete",
    path: "/{id}",
    tags,
    summary: "Delete a schedule. Its crawls stay.",
    request: byId,
    responses: { 204: { description: "Deleted" }, ...problemReplies },
  }),
  async (c) => {
    await deleteSchedule(c.env, c.req.valid("param").id);
    return c.body(null, 204);
  },
);

scheduleRoutes.openapi(
  createRoute({
    method: "post",
    path: "/{id}/run",
    tags,
    summary: "Start a run now",
    request: byId,
    responses: { 201: jsonReply("The run's crawl", crawlView), ...problemReplies },
  }),
  async (c) => c.json(await runSchedule(c.env, c.req.valid("param").id), 201),
);

scheduleRoutes.openapi(
  createRoute({
    method: "get",
    path: "/{id}/runs",
    tags,
    summary: "List the runs that are kept, newest first",
    request: { ...byId, query },
    responses: { 200: jsonReply("The runs", listingOf(runView)), ...problemReplies },
  }),
  async (c) => c.json(await listRuns(c.env, c.req.valid("param").id, c.req.valid("query")), 200),
);

scheduleRoutes.openapi(
  createRoute({
    method: "post",
    path: "/{id}/webhook/test",
    tags,
    summary: "Send the webhook a test message",
    request: byId,
    responses: { 200: jsonReply("How it went", deliveryView), ...problemReplies },
  }),
  async (c) => c.json(await testWebhook(c.env, c.req.valid("param").id), 200),
);
