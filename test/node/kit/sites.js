// Real servers on loopback that record the requests that reach them.
import { once } from "node:events";
import { createServer } from "node:http";
import { createServer as createTlsServer } from "node:https";
import { text } from "node:stream/consumers";
import { afterAll } from "vitest";

const servers = [];

afterAll(() => {
  for (const server of servers) server.close().closeAllConnections();
});

/**
 * `respond` is a table of path to reply, or a function of the hit and Node's response. A reply is
 * `{status, headers, body}`, nothing for a 404, or "taken" when the function has dealt with the response itself.
 */
export async function listen(respond, tls) {
  const hits = [];
  const server = tls ? createTlsServer(tls) : createServer();
  server.on("request", async (request, response) => {
    const { method, url: path, headers, socket } = request;
    const hit = { method, path, headers, servername: socket.servername, body: await text(request) };
    hits.push(hit);
    const reply = (typeof respond === "function" ? await respond(hit, response) : respond[path]) ?? { status: 404 };
    if (reply === "taken") return;
    response.writeHead(reply.status ?? 200, { "content-type": "text/html; charset=utf-8", ...reply.headers });
    response.end(reply.body);
  });
  servers.push(server);
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  return { origin: tls ? `https://localhost:${port}` : `http://127.0.0.1:${port}`, port, hits, server };
}

/** A loopback port on which nothing listens. */
export async function freePort() {
  const { server, port } = await listen({});
  await once(server.close(), "close");
  return port;
}
