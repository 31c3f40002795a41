import type { RelayOutcome } from "../../src/net/relay-protocol";

/** Any ending but the site's own answer. */
export class RelayFault extends Error {
  constructor(
    readonly outcome: Exclude<RelayOutcome, "response">,
    cause: string,
    /** Never a 5xx: a gateway may put a page of its own in its place, and the outcome would be lost. */
    readonly status = 200,
  ) {
    super(cause);
  }
}
