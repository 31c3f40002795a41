import { counted, figure } from "../../src/platform/wording";
import { type Crawl, type Finding, SEVERITIES } from "../api/shapes";
import { groupByRule } from "../gate/findings";
import { paint, stdout } from "./terminal";

const COLOURS = { error: "red", warning: "yellow", notice: "dim" } as const;
const EXAMPLES_SHOWN = 3;

function outcomes({ by_status, robots_blocked, network_error, deferred }: Crawl["counts"]): string {
  const others = Object.entries({ "blocked by robots.txt": robots_blocked, "with no answer": network_error, deferred });
  return [...Object.entries(by_status).map(([status, number]): [string, number] => [`× ${status}`, number]), ...others]
    .filter(([, number]) => number > 0)
    .map(([label, number]) => `${figure(number)} ${label}`)
    .join(", ");
}

/** Comes before any finding, so that "no findings" is never taken for "nothing wrong" when little was read. */
export function showCoverage({ coverage, counts, external, warnings }: Crawl): void {
  const audited = `${counted(coverage.pages_audited, "page")} audited`;
  stdout.line(coverage.complete ? paint("green", "Complete") : paint("yellow", "Incomplete"), `: ${audited}`);
  if (outcomes(counts)) stdout.line(paint("dim", `  Site: ${outcomes(counts)}`));
  if (outcomes(external)) stdout.line(paint("dim", `  External links: ${outcomes(external)}`));
  const messages = warnings.map(({ message }) => message);
  const reasons = coverage.reasons.filter((reason) => !messages.some((message) => message.startsWith(reason)));
  for (const remark of [...reasons, ...messages]) stdout.line(paint("yellow", "  ! "), remark);
}

/** Errors and warnings get examples. Notices get only a count, unless they fail the gate. */
export function showFindings(findings: Finding[], hasNoticeExamples = false): void {
  const groups = [...groupByRule(findings)];
  for (const severity of SEVERITIES) {
    const rules = groups.filter(([, [first]]) => first?.severity === severity);
    if (rules.length === 0) continue;
    const total = rules.reduce((sum, [, group]) => sum + group.length, 0);
    stdout.line();
    stdout.line(paint(COLOURS[severity], counted(total, severity)));

    for (const [rule, group] of rules.sort(([, one], [, other]) => other.length - one.length)) {
      const doubt = group.some(({ certain }) => !certain) ? ", uncertain on a partial crawl" : "";
      stdout.line("  ", paint("bold", rule), paint("dim", ` (${figure(group.length)}${doubt})`));
      if (severity === "notice" && !hasNoticeExamples) continue;
      for (const { url, message } of group.slice(0, EXAMPLES_SHOWN)) {
        stdout.line("    ", paint("cyan", url), "  ", message);
      }
      if (group.length > EXAMPLES_SHOWN)
        stdout.line(paint("dim", `    … and ${figure(group.length - EXAMPLES_SHOWN)} more`));
    }
  }
}
