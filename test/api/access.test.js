import { env } from "cloudflare:workers";
import { describe, expect, it } from "vitest";
import { call, problem } from "../kit/service";

describe("access", () => {
  it.each(["", "Bearer wrong", `Bearer ${env.API_TOKEN}x`, `Basic ${env.API_TOKEN}`])(
    "refuses the authorization %j",
    async (authorization) => {
      expect(await problem("GET", "/v1/crawls", undefined, { authorization })).toMatchObject({ code: "unauthorized" });
    },
  );

  it.each(["/healthz", "/openapi.json"])("serves %s without a token", async (path) => {
    expect((await call("GET", path, undefined, { authorization: "" })).status).toBe(200);
  });

  it("answers an unknown route with a problem", async () => {
    expect(await problem("GET", "/v1/nothing")).toMatchObject({ status: 404, code: "not_found" });
  });
});
