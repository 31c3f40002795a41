import { z } from "zod";
import type { Crawl, Finding } from "../api/shapes";
import { readText } from "../input/files";
import { groupByRule } from "./findings";

const VERSION = 1;
const MAX_BYTES = 256 * 1024 * 1024;

const baselineFile = z.object({ version: z.literal(VERSION), findings: z.record(z.string(), z.array(z.string())) });

/** For each rule, the places where it is known to fire. */
export type Baseline = Map<string, Set<string>>;

/** The site's own URLs lose their origin, so that one baseline serves every preview host and port. */
function placesOf(crawl: Crawl): (finding: Finding) => string {
  const { origin } = new URL(crawl.url);
  return ({ url }) => (url.startsWith(`${origin}/`) ? url.slice(origin.length) : url);
}

export function withoutKnown(findings: Finding[], baseline: Baseline, crawl: Crawl): Finding[] {
  const placeOf = placesOf(crawl);
  return findings.filter((finding) => !baseline.get(finding.rule)?.has(placeOf(finding)));
}

/** Sorted, and one place to a line, so that a change to the file reads well in a diff. */
export function baselineText(findings: Finding[], crawl: Crawl): string {
  const placeOf = placesOf(crawl);
  const rules = [...groupByRule(findings)].sort(([one], [other]) => (one < other ? -1 : 1));
  const places = rules.map(([rule, group]) => [rule, [...new Set(group.map(placeOf))].sort()]);
  return `${JSON.stringify({ version: VERSION, findings: Object.fromEntries(places) }, null, 2)}\n`;
}

export function parseBaseline(text: string, path: string): Baseline {
  const refuse = (cause: string) => new Error(`${path} ${cause} Write it anew with --write-baseline.`);
  let json: { version?: unknown } | null;
  try {
    json = JSON.parse(text);
  } catch (error) {
    throw refuse(`is not JSON (${(error as SyntaxError).message}).`);
  }
  if (typeof json?.version === "number" && json.version !== VERSION) {
    throw refuse(`is a baseline of version ${json.version}, and this Andante reads version ${VERSION}.`);
  }
  const { data } = baselineFile.safeParse(json);
  if (!data) throw refuse('is not a baseline, which is {"version": 1, "findings": {"rule": ["/path"]}}.');
  return new Map(Object.entries(data.findings).map(([rule, places]) => [rule, new Set(places)]));
}

export const readBaseline = async (path: string) => parseBaseline(await readText(path, MAX_BYTES), path);
