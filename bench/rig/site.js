// A loopback site that notes when each request arrives. Pace is judged from these notes alone.
import { once } from "node:events";
import { createServer } from "node:http";
import { itemPath } from "./shop.js";

const ROBOTS = { type: "text/plain", body: "User-agent: *\nDisallow: /basket\n" };
const NOT_FOUND = { status: 404, type: "text/plain", body: "Not found" };

/** On the clock of `Date.now()`, but finer. */
export const now = () => performance.timeOrigin + performance.now();

/** `answer(path)` gives `{status, type, headers, body}`, a promise of it, or nothing for a 404. */
export async function openSite(answer, { latencyMs = 0 } = {}) {
  const hits = [];
  const server = createServer(async ({ url: path }, response) => {
    hits.push({ at: now(), path });
    const reply = (await answer(path)) ?? (path === "/robots.txt" ? ROBOTS : NOT_FOUND);
    const { status = 200, type = "text/html; charset=utf-8", headers, body } = reply;
    const send = () => {
      response.writeHead(status, { "content-type": type, "content-length": Buffer.byteLength(body), ...headers });
      response.end(body);
    };
    if (latencyMs > 0) setTimeout(send, latencyMs);
    else send();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  server.unref();
  const origin = `http://127.0.0.1:${server.address().port}`;
  return {
    origin,
    startUrl: origin + itemPath(0),
    hits,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

export const meanRate = (hits) => ((hits.length - 1) * 1000) / (hits.at(-1).at - hits[0].at);

/** From the second page on. Until the first is read, a crawler knows no other URL to fill its ceiling with. */
export const afterFirstPage = (hits) =>
  hits.slice(hits.findIndex(({ path }) => path.startsWith("/items/") && path !== itemPath(0)));

/** The most requests in any one second. */
export function busiestSecond(hits) {
  let first = 0;
  return hits.reduce((most, { at }, index) => {
    while (at - hits[first].at >= 1000) first++;
    return Math.max(most, index - first + 1);
  }, 0);
}

/** The most that Andante promises for any one second: the ceiling plus one, or plus a tenth. */
export const allowedInASecond = (ceiling) => Math.floor(Math.max(ceiling + 1, (ceiling * 11) / 10));
