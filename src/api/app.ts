import { bodyLimit } from "hono/body-limit";
import { Problem } from "../platform/problem";
import { VERSION } from "../platform/product";
import { readSettings } from "../platform/settings";
import { isApiToken } from "../platform/token";
import { auditRoutes } from "./audit";
import { changeRoutes } from "./changes";
import { crawlResultRoutes } from "./crawl-results";
import { crawlRoutes } from "./crawls";
import { exportRoutes } from "./exports";
import { indexNowRoutes } from "./indexnow";
import { problemResponse } from "./problems";
import { createRouter } from "./router";
import { scheduleRoutes } from "./schedules";

const MAX_BODY_BYTES = 10 * 1024 * 1024;

export const api = createRouter();

api.onError(problemResponse);

api.get("/healthz", async (c) => {
  readSettings(c.env);
  await c.env.DB.prepare("SELECT 1 FROM crawls LIMIT 1")
    .run()
    .catch(() => {
      throw new Problem(503, "not_ready", "The database is not ready. Apply the migrations.");
    });
  return c.json({ status: "ok", version: VERSION });
});

api.openAPIRegistry.registerComponent("securitySchemes", "token", { type: "http", scheme: "bearer" });
api.doc31("/openapi.json", {
  openapi: "3.1.0",
  info: {
    title: "Andante",
    version: VERSION,
    description:
      "Enums, warning codes and rules may grow. Ids and cursors are opaque. Messages are not part of the contract.",
  },
  security: [{ token: [] }],
});

api.use("/v1/*", async (c, next) => {
  const offered = /^Bearer +(.+)$/i.exec(c.req.header("authorization") ?? "")?.[1] ?? "";
  if (!(await isApiToken(c.env, offered))) {
    throw new Problem(401, "unauthorized", "Send the API token as `Authorization: Bearer <API_TOKEN>`.");
  }
  await next();
});

api.use(
  "/v1/*",
  bodyLimit({
    maxSize: MAX_BODY_BYTES,
    onError: () => problemResponse(new Problem(413, "too_large", "The body is over the limit of 10 MB.")),
  }),
);

api.route("/v1/indexnow", indexNowRoutes);

api.route("/v1/crawls", crawlRoutes);
api.route("/v1/crawls", crawlResultRoutes);
api.route("/v1/crawls", changeRoutes);
api.route("/v1", auditRoutes);
api.route("/v1/crawls", exportRoutes);

api.route("/v1/schedules", scheduleRoutes);

api.all("/v1/*", (c) => {
  throw new Problem(404, "not_found", `There is no route ${c.req.method} ${c.req.path}. See /openapi.json.`);
});
