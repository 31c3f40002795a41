import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { andante, launch, ROOT, scratchFolder, until } from "./kit/processes";

const serve = (flags, options) => whenServing(andante(["serve", "--port", 0, ...flags], options));

async function whenServing(run) {
  const [, url, token] = await run.printed(/running at (\S+)\s+Token +(.+)/);
  const statusWith = async (offered) =>
    (await fetch(`${url}/v1/crawls`, { headers: { authorization: `Bearer ${offered}` } })).status;
  const isGone = () =>
    fetch(`${url}/healthz`).then(
      () => false,
      () => true,
    );
  return { ...run, url, token, statusWith, isGone };
}

describe.concurrent("andante serve", () => {
  it("keeps its token and its folder to itself, and takes workerd along however it ends", async () => {
    const cwd = scratchFolder();
    const first = await serve([], { cwd });
    expect(first.url).toMatch(/^http:\/\/127\.0\.0\.1:/);
    expect(await first.statusWith(first.token)).toBe(200);

    const rival = await andante(["serve", "--port", 0], { cwd }).ended;
    expect(rival).toMatchObject({ code: 2, stderr: expect.stringContaining(`in use by the Andante at ${first.url}`) });

    first.child.kill("SIGKILL");
    await until(first.isGone);
    const second = await serve([], { cwd });
    expect(second.token).toBe(first.token);

    second.signalGroup("SIGINT");
    expect((await second.ended).code).toBe(0);
    await until(second.isGone);
  });

  it("ends when npm alone is told to", async () => {
    const flags = ["--port", 0, "--persist-to", scratchFolder()];
    const service = await whenServing(launch("npm", ["start", "--", ...flags], { cwd: ROOT }));
    service.child.kill("SIGTERM");
    await service.ended;
    expect(await service.isGone()).toBe(true);
  });

  it("lets --var win over the environment, and that over .dev.vars", async () => {
    const cwd = scratchFolder();
    writeFileSync(join(cwd, ".dev.vars"), "\uFEFFLADDER_PAUSES=soon\r\nAPI_TOKEN=from-file\r\n");
    expect(await andante(["serve", "--port", 0], { cwd }).ended).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("LADDER_PAUSES"),
    });

    const env = { ANDANTE_LADDER_PAUSES: "1,2,3", ANDANTE_API_TOKEN: "from-environment" };
    const service = await serve(["--var", "API_TOKEN:from:flag"], { cwd, env });
    expect(await service.statusWith("from:flag")).toBe(200);
    expect(await service.statusWith("from-environment")).toBe(401);
    expect(service.token).not.toContain("from:flag");
  });
});
