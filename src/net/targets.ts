import { invalidField } from "../platform/problem";
import type { Settings } from "../platform/settings";
import { guardAddress, isIpAddress, reachOf } from "./address-guard";

/** Refuses a URL that the user gave in `field` as something to request: a crawl's start, a site, a webhook. */
export function checkTarget(settings: Settings, field: string, target: string): void {
  const url = new URL(target);
  const refusal = guardAddress(url, true);
  if (refusal) throw invalidField(field, refusal);
  if (settings.allowPrivateTargets) return;
  if (reachOf(url.hostname) === "private") {
    throw invalidField(field, `${url.hostname} is a private address, and ALLOW_PRIVATE_TARGETS is off`);
  }
  if (isIpAddress(url.hostname))
    throw invalidField(field, "Cloudflare cannot fetch a bare IP address; use a host name");
}

/** A public site must not be able to steer requests inward, so only what the user aimed at a private host goes there. */
export const mayReachPrivate = (settings: Settings, ownUrl: string) =>
  settings.allowPrivateTargets && reachOf(new URL(ownUrl).hostname) === "private";
