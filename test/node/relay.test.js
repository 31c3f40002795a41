import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { get } from "node:https";
import { join } from "node:path";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { beforeAll, describe, expect, it } from "vitest";
import { guardResolved } from "../../cli/relay/addresses";
import { request } from "../../src/net/request";
import { readSettings } from "../../src/platform/settings";
import { andante, launch, scratchFolder, until } from "./kit/processes";
import { freePort, listen } from "./kit/sites";

const SECRET = "0123456789abcdefghijklmnopqrstuvwxyz";

// .ci/run sets the variable, so that a missing program fails there and is not passed over.
const has = (program) => Boolean(process.env.REQUIRE_TEST_PROGRAMS) || !spawnSync(program, ["-h"]).error;

async function startRelay(flags, env) {
  const relay = andante(["relay", "--port", 0, ...flags], { env: { RELAY_SECRET: SECRET, ...env } });
  return (await relay.printed(/listening at (\S+)/))[1];
}

function send(relayUrl, url, { secret = SECRET, ...outbound } = {}) {
  const settings = readSettings({ PROXIES: JSON.stringify({ office: { url: relayUrl, secret } }) });
  return request(settings, { url, proxy: "office", timeoutMs: 60_000, allowPrivate: true, ...outbound });
}

const textOf = async (answer) => new TextDecoder().decode(await answer.body.bytes(1e6));

describe("a relay", () => {
  let relay;
  beforeAll(async () => {
    relay = await startRelay(["--allow-private"]);
  });

  it("sends the Worker's request, and nothing of its own secret", async () => {
    const site = await listen(() => ({ status: 202 }));
    await send(relay, `${site.origin}/a%20b?c=d`, { body: '{"é":1}', headers: { authorization: "Basic c2l0ZQ==" } });
    expect(site.hits).toMatchObject([
      { method: "POST", path: "/a%20b?c=d", body: '{"é":1}', headers: { authorization: "Basic c2l0ZQ==" } },
    ]);
    expect(site.hits[0].headers["user-agent"]).toMatch(/^Andante\//);
    expect(JSON.stringify(site.hits)).not.toContain(SECRET);
  });

  it.each([204, 301, 304, 401, 429, 502, 999])("passes on a %i, and follows no redirect", async (status) => {
    const headers = { location: "/next", "x-robots-tag": ["noindex", "nofollow"], "andante-outcome": "relay_error" };
    const site = await listen(() => ({ status, headers }));
    const answer = await send(relay, site.origin);
    expect(answer).toMatchObject({ kind: "response", status });
    expect(Object.fromEntries(answer.headers)).toMatchObject({ ...headers, "x-robots-tag": "noindex, nofollow" });
    expect(await textOf(answer)).toBe("");
    expect(site.hits).toHaveLength(1);
  });

  it.each([
    ["gzip", gzipSync],
    ["br", brotliCompressSync],
  ])("has a %s body decoded once", async (encoding, compress) => {
    const file = gzipSync("<urlset/>");
    const site = await listen(() => ({ headers: { "content-encoding": encoding }, body: compress(file) }));
    const answer = await send(relay, site.origin);
    expect(answer.headers.get("content-encoding")).toBe(encoding);
    expect(Buffer.from(await answer.body.bytes(1e6))).toEqual(file);
  });

  it("streams an endless body, and lets go of the site when the Worker has enough", async () => {
    let closed;
    const site = await listen((_, response) => {
      closed = once(response, "close");
      response.write("x".repeat(5000));
      return "taken";
    });
    const { body } = await send(relay, site.origin);
    expect(await body.bytes(1000)).toHaveLength(1000);
    expect(body.ending).toBe("too_large");
    await closed;
  });

  it("does not pass a body that broke off for a whole one", async () => {
    let response;
    const site = await listen((_, open) => {
      response = open;
      response.write("the start");
      return "taken";
    });
    const { body } = await send(relay, site.origin);
    response.destroy();
    await body.bytes(1000);
    expect(body.ending).toBe("broken");
  });

  it("reports a refused connection and a silent site as the site's", async () => {
    expect(await send(relay, `http://localhost:${await freePort()}/`)).toMatchObject({
      kind: "network_error",
      message: expect.stringContaining("ECONNREFUSED"),
    });
    const silent = await listen(() => "taken");
    expect(await send(relay, silent.origin, { timeoutMs: 300 })).toEqual({
      kind: "network_error",
      message: "Timed out after 0.3 s",
      isTimeout: true,
    });
  });

  it("sends nothing for a wrong secret", async () => {
    const site = await listen({});
    expect((await send(relay, site.origin, { secret: "wrong" })).message).toMatch(/relay "office".*RELAY_SECRET/);
    expect(site.hits).toEqual([]);
  });

  it("reaches a private address only for a Worker that allowed it, even with a connection at hand", async () => {
    const site = await listen({});
    const url = `http://localhost:${site.port}/`;
    await textOf(await send(relay, url));
    const reply = await fetch(relay, {
      method: "POST",
      headers: { authorization: `Bearer ${SECRET}` },
      body: JSON.stringify({ url, headers: {}, timeout_ms: 60_000, allow_private: false }),
    });
    expect(reply.headers.get("andante-outcome")).toBe("guarded");
    expect(site.hits).toHaveLength(1);
  });

  it.each([
    ["{", 400],
    ['{"url":"/"}', 400],
    [" ".repeat(5e6), 413],
  ])("refuses an order that it cannot use (%#)", async (body, status) => {
    const reply = await fetch(relay, { method: "POST", headers: { authorization: `Bearer ${SECRET}` }, body });
    expect([reply.status, reply.headers.get("andante-outcome")]).toEqual([status, "relay_error"]);
  });
});

describe("the relay's guard", () => {
  it("reaches no private address without --allow-private", async () => {
    const site = await listen({});
    expect(await send(await startRelay([]), `http://localhost:${site.port}/`)).toMatchObject({
      kind: "guarded",
      message: expect.stringMatching(/"office".*--allow-private/),
    });
    expect(site.hits).toEqual([]);
  });

  it.each([
    [["93.184.215.14", "2606:2800:21f::1"], false, null],
    [["93.184.215.14", "10.0.0.1"], false, "shop.example has a private address"],
    [["::ffff:127.0.0.1"], false, "shop.example has a private address"],
    [["10.0.0.1"], true, null],
    [["10.0.0.1", "169.254.169.254"], true, "shop.example has a link-local or reserved address"],
    [["fe80::1"], true, "shop.example has a link-local or reserved address"],
  ])("judges a name by all of its addresses: %j", (addresses, byWorker, refusal) => {
    expect(guardResolved("shop.example", addresses, { byRelay: true, byWorker })).toBe(refusal);
  });

  it.concurrent.each([
    [[], "short", /RELAY_SECRET must be/],
    [[], "ab".repeat(20), /RELAY_SECRET must be/],
    [["--host", "0.0.0.0"], SECRET, /needs --tls-cert/],
    [["--upstream", "socks5://me:hunter2@127.0.0.1"], SECRET, /--upstream must be/],
  ])("does not start with %j and the secret %j", async (flags, RELAY_SECRET, cause) => {
    const { code, stderr } = await andante(["relay", ...flags], { env: { RELAY_SECRET } }).ended;
    expect([code, stderr]).toEqual([2, expect.stringMatching(cause)]);
    expect(stderr).not.toContain("hunter2");
  });
});

describe.runIf(has("tinyproxy") && has("openssl"))("a relay with tinyproxy upstream", () => {
  const world = {};
  beforeAll(async () => {
    const cwd = scratchFolder();
    const certificate = "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=localhost";
    await launch("openssl", certificate.split(" "), { cwd }).ended;
    const tls = { cert: readFileSync(join(cwd, "cert.pem")), key: readFileSync(join(cwd, "key.pem")) };
    const [plain, secure] = [await listen(() => ({ body: "plain" })), await listen(() => ({ body: "secure" }), tls)];
    const [port, deadPort] = [await freePort(), await freePort()];
    const tunnels = [plain.port, secure.port, deadPort].map((each) => `ConnectPort ${each}`);
    const config = [`Port ${port}`, "Listen 127.0.0.1", "BasicAuth me hunter2", 'LogFile "proxy.log"', ...tunnels];
    writeFileSync(join(cwd, "proxy.conf"), `${config.join("\n")}\n`);
    writeFileSync(join(cwd, "proxy.log"), "");
    const proxy = launch("tinyproxy", ["-d", "-c", "proxy.conf"], { cwd });
    const log = () => readFileSync(join(cwd, "proxy.log"), "utf8");
    await until(() => log().includes("Accepting connections"));

    const through = (password) =>
      startRelay(["--allow-private", "--upstream", `http://me:${password}@127.0.0.1:${port}`], {
        NODE_EXTRA_CA_CERTS: join(cwd, "cert.pem"),
      });
    const [relay, lockedOut] = await Promise.all([through("hunter2"), through("wrong")]);
    Object.assign(world, { cwd, tls, plain, secure, deadPort, proxy, log, relay, lockedOut });
  });

  it("tunnels to the address that it checked, and keeps the site's name for Host and TLS", async () => {
    const { relay, plain, secure, log } = world;
    expect(await textOf(await send(relay, `http://localhost:${plain.port}/`))).toBe("plain");
    expect(await textOf(await send(relay, secure.origin))).toBe("secure");
    expect(plain.hits[0].headers.host).toBe(`localhost:${plain.port}`);
    expect(secure.hits[0].servername).toBe("localhost");
    for (const { port } of [plain, secure]) expect(log()).toContain(`CONNECT 127.0.0.1:${port}`);
  });

  it("serves HTTPS itself when given a certificate", async () => {
    const { cwd, tls } = world;
    const url = await startRelay(["--tls-cert", join(cwd, "cert.pem"), "--tls-key", join(cwd, "key.pem")]);
    const [reply] = await once(get(url, { ca: tls.cert, servername: "localhost" }), "response");
    expect([reply.resume().statusCode, reply.headers["andante-outcome"]]).toEqual([401, "relay_error"]);
  });

  it("checks the site's certificate", async () => {
    expect(await send(world.relay, `https://127.0.0.1:${world.secure.port}/`)).toMatchObject({
      kind: "network_error",
      message: expect.stringMatching(/certificate/),
    });
  });

  it("tells a dead site from a proxy that refuses", async () => {
    const { relay, lockedOut, plain, deadPort } = world;
    expect(await send(relay, `http://127.0.0.1:${deadPort}/`)).toMatchObject({ kind: "network_error" });
    expect((await send(lockedOut, plain.origin)).message).toMatch(/relay "office".*user name or password/);
    expect((await send(relay, (await listen({})).origin)).message).toMatch(/relay "office".*refused a tunnel/);
  });

  it("does not go round a proxy that is down", async () => {
    world.proxy.child.kill("SIGKILL");
    await world.proxy.ended;
    const site = await listen({});
    expect(await send(world.relay, site.origin)).toMatchObject({
      kind: "relay_error",
      message: expect.stringContaining("upstream proxy could not be reached"),
    });
    expect(site.hits).toEqual([]);
  });
});
