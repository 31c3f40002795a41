import { readFileSync } from "node:fs";
import { type AddressInfo, isIPv6 } from "node:net";
import { Command, Option } from "commander";
import { portNumber } from "../input/flag-values";

interface RelayFlags {
  port: number;
  host: string;
  allowPrivate?: true;
  upstream?: string;
  tlsCert?: string;
  tlsKey?: string;
}

// Not a parser of commander's, whose message would quote the proxy's password.
function upstreamUrl(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : null;
  const hasStrayPercent = /%(?![\da-f]{2})/i.test(text);
  if (url && /^https?:$/.test(url.protocol) && !hasStrayPercent) return url;
  throw new Error("--upstream must be http://[user:password@]host:port or https://…, with the password URL-encoded.");
}

async function relay({ port, host, allowPrivate, tlsCert, tlsKey, ...flags }: RelayFlags): Promise<void> {
  if (!tlsCert !== !tlsKey) throw new Error("--tls-cert and --tls-key go together.");
  const tls = tlsCert && tlsKey ? { cert: readFileSync(tlsCert), key: readFileSync(tlsKey) } : undefined;
  const upstream = flags.upstream ? upstreamUrl(flags.upstream) : undefined;
  const secret = process.env.RELAY_SECRET?.trim() ?? "";
  // Loaded here, so that the other commands do not wait for undici.
  const { startRelay } = await import("../relay/server");
  const server = await startRelay({ secret, host, port, allowPrivate: allowPrivate ?? false, upstream, tls });

  const authority = `${isIPv6(host) ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`;
  console.log(`The relay is listening at ${tls ? "https" : "http"}://${authority}
Requests leave ${upstream ? `through ${upstream.host}` : "from this machine"}, for ${allowPrivate ? "public and private" : "public"} addresses.`);
}

export const relayCommand = new Command("relay")
  .description("make requests for a Worker from this machine, or through an HTTP proxy")
  .option("--port <number>", "the port to listen on", portNumber, 8790)
  .option("--host <address>", "the address to listen on; off loopback, only with TLS", "127.0.0.1")
  .option("--tls-cert <file>", "a PEM certificate chain, to serve HTTPS")
  .option("--tls-key <file>", "its PEM private key")
  .addOption(new Option("--upstream <proxy-url>", "send everything through this HTTP proxy").env("RELAY_UPSTREAM"))
  .option("--allow-private", "reach private addresses, for crawls and sites that were aimed at one")
  .addHelpText(
    "after",
    `
The secret comes from RELAY_SECRET, and is also given to the Worker in its PROXIES setting.

Example:
  RELAY_SECRET=$(cat relay.secret) andante relay --port 8790`,
  )
  .action(relay);
