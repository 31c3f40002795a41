import { MAX_PAGES } from "../../src/crawl/options";
import { countStatuses, isDenying, isLimiting } from "../../src/crawl/statuses";
import { isServerError } from "../../src/pacing/retry-after";
import { type ConnectionFlags, connectionWords } from "../api/connection";
import type { Crawl } from "../api/shapes";
import { COMMAND } from "./words";

function retryKinds({ counts, warnings }: Crawl): string[] {
  const has = (isWanted: (status: number) => boolean) => countStatuses({ counts }, isWanted) > 0;
  const applies = {
    "429": has(isLimiting),
    "5xx": has(isServerError),
    refused: has(isDenying) || warnings.some(({ code }) => code === "bot_challenge"),
    network_error: counts.network_error > 0,
  };
  return Object.entries(applies).flatMap(([kind, isWanted]) => (isWanted ? [kind] : []));
}

export const resumeCommand = (id: string, flags: ConnectionFlags, changes: string[] = []) =>
  [COMMAND, "resume", id, ...changes, ...connectionWords(flags)].join(" ");

/** The command that would fetch what is missing, or null if a resume has nothing to fetch. */
export function resumeAdvice(crawl: Crawl, flags: ConnectionFlags): string | null {
  const retry = retryKinds(crawl);
  if (crawl.coverage.complete || (crawl.state === "finished" && retry.length === 0)) return null;
  const { stop_reason, options } = crawl;
  const changes = retry.length > 0 ? ["--retry", retry.join()] : [];
  if (stop_reason === "max_pages") changes.push("--max-pages", `${Math.min(MAX_PAGES, options.max_pages * 10)}`);
  if (stop_reason === "max_duration") changes.push("--max-duration", `${Math.ceil(options.max_duration_s * 2)}`);
  return resumeCommand(crawl.id, flags, changes);
}
