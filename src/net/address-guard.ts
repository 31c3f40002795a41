import ipaddr from "ipaddr.js";

/** `forbidden` is link-local, where cloud metadata services live, and ranges that hold no web server. */
export type Reach = "public" | "private" | "forbidden";

const PRIVATE_RANGES = new Set(["loopback", "private", "uniqueLocal", "carrierGradeNat", "unspecified"]);
const PRIVATE_NAME = /(^|\.)(localhost|local|internal|home\.arpa)$|^[^.]+$/;
// Metadata services that are reached by a name, or at an address outside the link-local ranges.
const METADATA_HOSTS = new Set(["metadata", "metadata.google.internal", "100.100.100.200", "fd00:ec2::254"]);

const bare = (hostname: string) => hostname.toLowerCase().replace(/^\[|\]$|\.$/g, "");

/** The URL parser has by now turned every other spelling of an address into one of these two shapes. */
export const isIpAddress = (hostname: string) => /^\d+\.\d+\.\d+\.\d+$|:/.test(bare(hostname));

export const isLoopback = (hostname: string) =>
  isIpAddress(hostname) ? ipaddr.process(bare(hostname)).range() === "loopback" : bare(hostname) === "localhost";

/** Judges the `hostname` of a parsed URL, or an address from a resolver. A name is judged as written, not resolved. */
export function reachOf(hostname: string): Reach {
  const host = bare(hostname);
  if (!isIpAddress(host)) {
    if (METADATA_HOSTS.has(host)) return "forbidden";
    return PRIVATE_NAME.test(host) ? "private" : "public";
  }
  const address = ipaddr.process(host);
  if (METADATA_HOSTS.has(address.toString())) return "forbidden";
  if (address.range() === "unicast") return "public";
  return PRIVATE_RANGES.has(address.range()) ? "private" : "forbidden";
}

/** Why `url` may not be requested, or null if it may. */
export function guardAddress(url: URL, allowPrivate: boolean): string | null {
  if (url.protocol !== "http:" && url.protocol !== "https:") return "only http and https URLs can be requested";
  if (url.username || url.password) return "a URL must not hold a user name or password";
  const reach = reachOf(url.hostname);
  if (reach === "forbidden") return `${url.hostname} is a link-local or reserved address, which is never requested`;
  if (reach === "private" && !allowPrivate) return `${url.hostname} is a private address`;
  return null;
}
