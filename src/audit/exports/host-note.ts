import type { Diagnostics } from "../../crawl/diagnostics";
import { isRefusing } from "../../crawl/statuses";
import type { CrawlView, PaceView } from "../../crawl/view";
import { reachOf } from "../../net/address-guard";
import { isoTime, SECOND_MS } from "../../platform/time";
import { counted, figure } from "../../platform/wording";
import { formatRate, formatTime } from "./wording";

const MAX_SAMPLES = 10;

const fields = (rows: [name: string, value: string][]) => rows.map(([name, value]) => `  ${name.padEnd(15)}${value}`);

function summary(
  { counts, options, origins, state, created_at, ended_at }: CrawlView,
  pace: PaceView,
  now: number,
): string[] {
  const end = (state !== "running" && ended_at) || isoTime(now);
  const seconds = Math.max(1, (Date.parse(end) - Date.parse(created_at)) / SECOND_MS);
  const peak = Math.max(0, ...pace.origins.flatMap(({ samples }) => samples.map(({ rate }) => rate)));
  const lowest = Math.min(...origins.map(({ ceiling }) => ceiling));
  const refused = Object.entries(counts.by_status)
    .filter(([status]) => isRefusing(Number(status)))
    .map(([status, urls]) => `${counted(urls, "URL")} with ${status}`);
  return fields([
    ["Site", origins.map(({ origin }) => origin).join(", ") || new URL(options.url).origin],
    ["Window (UTC)", `${formatTime(created_at)} to ${formatTime(end)}${state === "running" ? ", still running" : ""}`],
    ["User agent", options.user_agent],
    ["Requests", `${figure(counts.requests)}, all GET`],
    [
      "Measured rate",
      `${formatRate(peak)} at most; ${formatRate(counts.requests / seconds)} on average, pauses included`,
    ],
    ["Ceiling", formatRate(options.rate) + (lowest < options.rate ? `, since lowered to ${lowest}` : "")],
    ["Still refused", refused.join(", ") || "none by status"],
  ]);
}

function samples({ refusals }: Diagnostics): string[] {
  if (refusals.length === 0) return ["No refusal was recorded."];
  // Spread over the window, since a host's logs may be sampled.
  const step = Math.ceil(refusals.length / MAX_SAMPLES);
  return refusals
    .filter((_, index) => index % step === 0)
    .flatMap(({ at, status, url, retry_after, headers }) => [
      `  ${formatTime(at)} UTC  ${status}  ${url}`,
      ...Object.entries({ ...headers, ...(retry_after !== null && { "retry-after": retry_after }) }).map(
        ([name, value]) => `      ${name}: ${value}`,
      ),
    ]);
}

function bySender({ options }: CrawlView, { hostname }: URL): string[] {
  if (options.proxy || reachOf(hostname) !== "public") {
    return [
      "The requests come from one machine, whose address is: [FILL IN]",
      "Match that address and the user agent.",
    ];
  }
  // A custom domain's zone may be any of its parents, which the Worker cannot see.
  const zone = /[^.]+\.workers\.dev$/.exec(hostname)?.[0] ?? `[FILL IN: the Cloudflare zone of ${hostname}]`;
  return [
    "The crawler runs on Cloudflare Workers, and Cloudflare adds this header to each request:",
    `  CF-Worker: ${zone}`,
    "If the site is behind Cloudflare, a rule cannot see that header. Use this expression instead:",
    `  cf.worker.upstream_zone eq "${zone}"`,
    "Please do not match on the IP address: all Workers share theirs, so that would let strangers in.",
  ];
}

function byHeader({ options: { header_names } }: CrawlView): string[] {
  return header_names.length > 0
    ? [`Each request also carries a value of ours in: ${header_names.join(", ")}. We can send it to you separately.`]
    : ["If you prefer, we can add a header with a secret value of your choice to each request."];
}

/** A message to the site's host that asks for a narrow allow rule. */
export function hostNote(
  crawl: CrawlView,
  diagnostics: Diagnostics,
  pace: PaceView,
  serviceUrl: string,
  now: number,
): string {
  const { host } = new URL(crawl.url);
  const lines = [
    `Subject: A narrow allow rule for an audit of ${host}`,
    "",
    "Hello,",
    "",
    `We are auditing ${host} with a crawler called Andante. It spaces its requests evenly,`,
    "slows down on 429 and waits when Retry-After asks it to.",
    "",
    "Could you add a rule that lets this one crawler through, on this site only and until the audit",
    `is done, at up to ${formatRate(crawl.options.rate)}? If that is too fast, tell us what rate suits you.`,
    "Please leave every protection on for all other traffic.",
    "",
    "THE CRAWL",
    ...summary(crawl, pace, now),
    "",
    "SAMPLE REFUSALS, TO FIND IN YOUR LOGS",
    ...samples(diagnostics),
    "",
    "HOW TO RECOGNISE THE CRAWLER",
    ...bySender(crawl, new URL(serviceUrl)),
    ...byHeader(crawl),
    "The user agent alone is not enough, because anyone can copy it.",
    "",
    `Thank you. Our reference: ${crawl.id}`,
  ];
  // The site chose its headers' values, and this text may be shown in a terminal.
  return lines.map((line) => `${line.replace(/\p{C}/gu, " ")}\n`).join("");
}
