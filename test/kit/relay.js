// A stand-in for `andante relay`, as the relay "office" of vitest.config.js. The real one is tested in test/node.
import { env } from "cloudflare:workers";
import { OUTCOME_HEADER, SITE_HEADER_PREFIX, STATUS_HEADER } from "../../src/net/relay-protocol";
import { openSite } from "./web";

const { url: RELAY_URL, secret: SECRET } = JSON.parse(env.PROXIES).office;

const ending = (outcome, body, status) => ({ status, body, headers: { [OUTCOME_HEADER]: outcome } });

async function forward({ url, headers, body }) {
  const method = body === undefined ? "GET" : "POST";
  const answer = await fetch(url, { method, body, headers: { ...headers, via: "office" } }).catch(() => null);
  if (!answer) return ending("no_answer", "The connection failed: reset by the site");
  const reply = ending("response", answer.body);
  reply.headers[STATUS_HEADER] = String(answer.status);
  for (const [name, value] of answer.headers) reply.headers[SITE_HEADER_PREFIX + name] = value;
  return reply;
}

/**
 * Opens the relay. `urls` lists what it was asked for, and setting `isDown` makes it drop every connection. Unlike the
 * real one it sends sites the header `via: office`, so that a test can tell its requests from direct ones.
 */
export function openRelay() {
  const relay = { urls: [], isDown: false };
  openSite((hit) => {
    if (relay.isDown) return "reset";
    if (hit.headers.authorization !== `Bearer ${SECRET}`) return ending("relay_error", "wrong secret", 401);
    const order = JSON.parse(hit.body);
    relay.urls.push(order.url);
    return forward(order);
  }, RELAY_URL);
  return relay;
}
