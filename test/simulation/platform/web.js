/**
 * The Worker's `fetch`. `sites` maps an origin to a function of the hit, whose reply is as in test/kit/web.js:
 * `{status, headers, body, delay, unfinished}`, "reset" to drop the connection, or nothing for a 404.
 */
export function fetchIn({ clock, chance, sites, hits }, input, { headers, body, signal }) {
  const caller = clock.current;
  const { origin, href } = new URL(input);
  const aborted = new Promise((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
  aborted.catch(() => {});

  async function exchange() {
    await clock.sleep(chance.between(1, 5), caller);
    const hit = { at: clock.now, origin, path: href.slice(origin.length), headers, body, caller };
    hits.push(hit);
    const reply = sites.has(origin) ? (sites.get(origin)(hit) ?? { status: 404, body: "Not found" }) : "reset";
    await clock.sleep(reply.delay ?? 10, caller);
    if (reply === "reset" || signal.aborted) throw new Error("Network connection lost.");
    Object.assign(hit, { status: reply.status ?? 200, answeredAt: clock.now, reply });
    const stream = new ReadableStream({
      type: "bytes",
      start(controller) {
        if (reply.body) controller.enqueue(new Uint8Array(Buffer.from(reply.body)));
        if (!reply.unfinished) controller.close();
      },
      pull: () => aborted,
    });
    const replyHeaders = new Headers({ "content-type": "text/html; charset=utf-8", ...reply.headers });
    return { status: hit.status, headers: replyHeaders, body: stream };
  }

  caller.count("subrequests");
  caller.measure("connections", ++caller.life.connections);
  return Promise.race([exchange(), aborted]).finally(() => caller.life.connections--);
}
