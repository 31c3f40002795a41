import { z } from "zod";

/** In the order in which they are tried. */
export const VERDICTS = ["not_checked", "not_redirected", "dead", "wrong_target", "temporary", "chain", "ok"] as const;
export type Verdict = (typeof VERDICTS)[number];

export const MAX_HOPS = 10;

export const redirectView = z
  .object({
    from: z.string(),
    to: z.string(),
    final_url: z.string().describe("The last URL that `from` is known to lead to"),
    hops: z.int(),
    statuses: z.array(z.int()).describe("Each answer on the way"),
    verdict: z.enum(VERDICTS),
    reason: z.string(),
  })
  .meta({ id: "Redirect" });

export type RedirectView = z.output<typeof redirectView>;

/** A URL on the way from `from`. Where it is not settled, only `url` is known. */
export interface Stop {
  url: string;
  outcome: string | null;
  status: number | null;
  error: string | null;
  is_refused: number | null;
  redirect_to: string | null;
}

function whyUnchecked({ url, outcome, status, error, is_refused }: Stop): string | null {
  if (outcome === null || outcome === "deferred") return `${url} has not been requested.`;
  if (outcome === "robots_blocked") return `robots.txt forbids ${url}.`;
  if (!is_refused) return null;
  return status === null ? `${url} was not checked: ${error}` : `${url} refused Andante, with status ${status}.`;
}

function decide(to: string, trail: Stop[], end: Stop): [Verdict, string] {
  const hops = trail.length - 1;
  const { url, status } = end;
  const unchecked = whyUnchecked(end);
  if (unchecked) return ["not_checked", unchecked];
  if (status === null) return ["dead", `${url} gives no answer: ${end.error}`];
  if (hops === 0 && url !== to) return ["not_redirected", `It answers ${status}, and does not redirect.`];
  if (end.redirect_to) {
    const isLoop = trail.some((stop) => stop.url === end.redirect_to);
    return ["dead", isLoop ? "Its redirects go round in a loop." : `It takes more than ${MAX_HOPS} redirects.`];
  }
  if (status >= 300) return ["dead", `${url} answers ${status}.`];
  if (url !== to) {
    const passes = trail.some((stop) => stop.url === to);
    return ["wrong_target", passes ? `The target itself redirects, to ${url}.` : `It leads to ${url}.`];
  }
  const temporary = trail.slice(0, -1).find((stop) => stop.status !== 301 && stop.status !== 308);
  if (temporary) return ["temporary", `${temporary.url} answers ${temporary.status}, which is not permanent.`];
  if (hops > 1) return ["chain", `It takes ${hops} redirects to arrive.`];
  return ["ok", hops === 0 ? "It stays where it is." : "One permanent redirect leads to the target."];
}

/**
 * The stops start with the row's `from`, and follow it for at most `MAX_HOPS`. `stagedTo` stands for `to` on a staging
 * site, whose rules may lead to either.
 */
export function judgeRedirect(to: string, stagedTo: string, [first, ...later]: [Stop, ...Stop[]]): RedirectView {
  const trail = [first];
  let end = first;
  for (const stop of later) {
    if (trail.length > 1 && trail.some(({ url }) => url === stop.url)) break;
    trail.push(stop);
    end = stop;
  }
  const [verdict, reason] = decide(end.url === to ? to : stagedTo, trail, end);
  const statuses = trail.flatMap(({ status }) => status ?? []);
  return { from: first.url, to, final_url: end.url, hops: trail.length - 1, statuses, verdict, reason };
}
