import { lookup } from "node:dns/promises";
import { once } from "node:events";
import { connect, type Socket } from "node:net";
import { connect as connectTls } from "node:tls";
import { Agent, type buildConnector } from "undici";
import { isIpAddress } from "../../src/net/address-guard";
import { guardResolved, type Leave } from "./addresses";
import { RelayFault } from "./fault";
import { openTunnel } from "./upstream";

const CONNECT_TIMEOUT_MS = 20_000;
const MAX_HEADER_BYTES = 64 * 1024;

async function whenReady<Stream extends Socket>(socket: Stream, event: string, signal: AbortSignal): Promise<Stream> {
  try {
    await once(socket, event, { signal });
    return socket;
  } catch (error) {
    socket.destroy();
    throw error;
  }
}

/** The name is resolved once, and only the addresses that passed the guard are dialled: DNS gets no second say. */
async function dial(
  { hostname: host, port: givenPort, protocol }: buildConnector.Options,
  leave: Leave,
  upstream?: URL,
) {
  const isSecure = protocol === "https:";
  const port = Number(givenPort) || (isSecure ? 443 : 80);
  const signal = AbortSignal.timeout(CONNECT_TIMEOUT_MS);

  const resolved = (await lookup(host, { all: true })).sort((one, other) => one.family - other.family);
  const addresses = resolved.map(({ address }) => address);
  const refusal = guardResolved(host, addresses, leave);
  if (refusal) throw new RelayFault("guarded", refusal);

  const socket = upstream
    ? await openTunnel(upstream, addresses[0] as string, port, signal)
    : await whenReady(
        connect({
          host,
          port,
          noDelay: true,
          autoSelectFamily: true,
          lookup: (_host, _options, done) => done(null, resolved),
        }),
        "connect",
        signal,
      );
  if (!isSecure) return socket;
  return whenReady(connectTls({ socket, host, servername: isIpAddress(host) ? "" : host }), "secureConnect", signal);
}

/** A pool of kept-alive connections to sites, all of them opened under the same leave. */
export const openPool = (leave: Leave, upstream?: URL) =>
  new Agent({
    maxHeaderSize: MAX_HEADER_BYTES,
    connect: (options, done) =>
      dial(options, leave, upstream).then(
        (socket) => done(null, socket),
        (error) => done(error, null),
      ),
  });
