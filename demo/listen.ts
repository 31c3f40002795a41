import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";

/** Serves an itty-router on a free loopback port, for as long as the process lives, and gives its origin. */
export async function listen(router: { fetch(request: Request): Promise<Response> }): Promise<string> {
  const server = createServer(async (incoming, outgoing) => {
    const { method, url, headers } = incoming;
    try {
      const body = method === "POST" ? await buffer(incoming) : undefined;
      const response = await router.fetch(new Request(`http://${headers.host}${url}`, { method, body }));
      outgoing.writeHead(response.status, Object.fromEntries(response.headers));
      outgoing.end(Buffer.from(await response.arrayBuffer()));
    } catch {
      outgoing.destroy();
    }
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}
