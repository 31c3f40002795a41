import type { Client } from "../api/client";
import { crawlPath } from "../api/crawls";
import type { Crawl, Finding, RedirectVerdict } from "../api/shapes";

// These rows do arrive where they should. `not_checked` is a matter for the coverage.
const LESSER_VERDICTS = new Set(["temporary", "chain", "not_checked"]);

const toFinding = ({ from, to, final_url, verdict }: RedirectVerdict): Finding => ({
  rule: `redirect_map_${verdict}`,
  severity: LESSER_VERDICTS.has(verdict) ? "warning" : "error",
  url: from,
  message: `Should lead to ${to}${final_url && final_url !== to ? `; ends at ${final_url}` : ""}`,
  certain: true,
});

/** The rules' findings and, so that a migration can be gated, one for each row of a redirect map that is not `ok`. */
export async function readFindings(client: Client, { id, options }: Crawl): Promise<Finding[]> {
  const findings = await client.all<Finding>(`${crawlPath(id)}/findings`);
  if (options.mode !== "redirect_map") return findings;
  const rows = await client.all<RedirectVerdict>(`${crawlPath(id)}/redirects`);
  return [...rows.filter(({ verdict }) => verdict !== "ok").map(toFinding), ...findings];
}

export function groupByRule(findings: Finding[]): Map<string, Finding[]> {
  const groups = new Map<string, Finding[]>();
  for (const finding of findings) {
    const group = groups.get(finding.rule) ?? [];
    group.push(finding);
    groups.set(finding.rule, group);
  }
  return groups;
}
