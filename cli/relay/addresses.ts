import { reachOf } from "../../src/net/address-guard";

export interface Leave {
  /** The relay was started with `--allow-private`. */
  byRelay: boolean;
  /** The user aimed this crawl or site at a private host. */
  byWorker: boolean;
}

/** Why a host with these addresses may not be reached, or null. One bad address among good ones is enough. */
export function guardResolved(hostname: string, addresses: string[], leave: Leave): string | null {
  const reaches = addresses.map(reachOf);
  if (reaches.includes("forbidden")) return `${hostname} has a link-local or reserved address`;
  if (!reaches.includes("private")) return null;
  if (!leave.byWorker) return `${hostname} has a private address`;
  return leave.byRelay ? null : `${hostname} has a private address, and the relay runs without --allow-private`;
}
