import { once } from "node:events";
import { request as httpRequest, type IncomingMessage } from "node:http";
import { request as httpsRequest } from "node:https";
import { isIPv6, type Socket } from "node:net";
import { isIpAddress } from "../../src/net/address-guard";
import { messageOf } from "../../src/platform/problem";
import { RelayFault } from "./fault";

const proxyFault = (fault: string) => new RelayFault("relay_error", `its upstream proxy ${fault}`);

/**
 * A connection to the site through an HTTP proxy. Plain HTTP is tunnelled too: the proxy then cannot resolve the name
 * a second time, add headers, or have an error page of its own taken for the site's.
 */
export async function openTunnel(proxy: URL, address: string, port: number, signal: AbortSignal): Promise<Socket> {
  const target = `${isIPv6(address) ? `[${address}]` : address}:${port}`;
  const login = Buffer.from(decodeURIComponent(`${proxy.username}:${proxy.password}`)).toString("base64");
  const request = (proxy.protocol === "https:" ? httpsRequest : httpRequest)(proxy.origin, {
    method: "CONNECT",
    path: target,
    headers: { host: target, ...(proxy.username && { "proxy-authorization": `Basic ${login}` }) },
    // By default the certificate would be checked against the Host header, which names the site.
    servername: isIpAddress(proxy.hostname) ? "" : proxy.hostname,
    agent: false,
    signal,
  });

  const [{ statusCode = 0 }, socket] = (await once(request.end(), "connect").catch((error) => {
    throw proxyFault(`could not be reached: ${messageOf(error)}`);
  })) as [IncomingMessage, Socket];
  if (statusCode >= 200 && statusCode < 300) return socket;

  socket.destroy();
  if (statusCode >= 500) throw new Error(`the relay's upstream proxy got no connection to the site (${statusCode})`);
  if (statusCode === 401 || statusCode === 407) throw proxyFault(`refused the user name or password (${statusCode})`);
  throw proxyFault(`refused a tunnel to port ${port} (${statusCode})`);
}
