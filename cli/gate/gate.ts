import { basename } from "node:path";
import { type Command, InvalidArgumentError, Option } from "commander";
import { counted } from "../../src/platform/wording";
import type { Client } from "../api/client";
import type { ConnectionFlags } from "../api/connection";
import { crawlPath } from "../api/crawls";
import { type Crawl, type Finding, SEVERITIES } from "../api/shapes";
import { repeated, wholeNumber } from "../input/flag-values";
import { resumeAdvice } from "../show/resume-advice";
import { showCoverage, showFindings } from "../show/summary";
import { paint, stderr, stdout } from "../show/terminal";
import { baselineText, readBaseline, withoutKnown } from "./baseline";
import { readFindings } from "./findings";
import { junitReport } from "./junit";
import { saveFile, wholeExport } from "./save";
import { EXIT, judge, type Terms, type Verdict } from "./verdict";

export interface GateFlags extends Terms, ConnectionFlags {
  baseline?: string;
  writeBaseline?: string;
  json?: true;
  junit?: string;
  export?: string[];
}

const EXPORTS =
  "report.html findings.csv urls.csv urls.ndjson links.csv broken-links.csv redirects.csv sitemap.xml host-note.txt".split(
    " ",
  );

function exportPath(path: string, earlier?: string[]): string[] {
  const name = basename(path).replace(/^(sitemap|links|broken-links)-\d+/, "$1");
  if (!EXPORTS.includes(name)) throw new InvalidArgumentError(`Name it one of: ${EXPORTS.join(", ")}.`);
  return repeated(path, earlier);
}

export const withGateOptions = (command: Command) =>
  command
    .optionsGroup("The result:")
    .addOption(
      new Option("--fail-on <severity>", "exit 1 for a finding this grave")
        .choices([...SEVERITIES, "never"])
        .default("error"),
    )
    .option("--min-pages <number>", "exit 3 if fewer pages were audited", wholeNumber)
    .addOption(
      new Option("--baseline <file>", "leave out the findings that this file lists").conflicts("writeBaseline"),
    )
    .option("--write-baseline <file>", "accept the present findings, and list them in this file")
    .option("--json", "print the result as JSON")
    .option("--junit <file>", "write the result as JUnit XML")
    .option(
      "--export <file>",
      `save an export, chosen by the file's name: ${EXPORTS.join(", ")} (repeatable)`,
      exportPath,
    )
    .addHelpText("after", "\nExit status: 0 pass, 1 findings, 2 usage or tool error, 3 incomplete coverage.");

function verdictLine({ result, failing, gaps }: Verdict, { failOn }: Terms, crawl: Crawl): void {
  if (result === "incomplete") {
    stdout.line(
      paint("yellow", "Incomplete"),
      ": ",
      crawl.coverage.complete ? gaps.join(" ") : "part of the site was not read, so this is no pass.",
    );
  } else if (result === "findings") {
    stdout.line(paint("red", "Failed"), `: ${counted(failing.length, "finding")} at --fail-on ${failOn}.`);
  } else {
    stdout.line(paint("green", "Passed"), ` at --fail-on ${failOn}.`);
  }
}

function showResult(crawl: Crawl, findings: Finding[], known: number, verdict: Verdict, flags: GateFlags): void {
  stdout.line();
  stdout.line(paint("bold", crawl.url), paint("dim", `  crawl ${crawl.id}, ${crawl.state}`));
  showCoverage(crawl);
  showFindings(findings, flags.failOn === "notice");
  stdout.line();
  if (known > 0) stdout.line(paint("dim", `Left out: ${counted(known, "finding")} in the baseline.`));
  verdictLine(verdict, flags, crawl);
}

async function rulesThatRan(client: Client, { id }: Crawl): Promise<string[]> {
  const rules = await client.all<{ rule: string; judged: number }>(`${crawlPath(id)}/rules`);
  return rules.filter(({ judged }) => judged > 0).map(({ rule }) => rule);
}

/** Reads the baseline now, so that a bad one costs no crawl. The function it gives reports on a crawl that has ended. */
export async function openGate(flags: GateFlags): Promise<(client: Client, crawl: Crawl) => Promise<void>> {
  const baseline = flags.baseline === undefined ? new Map() : await readBaseline(flags.baseline);

  return async (client, crawl) => {
    const all = await readFindings(client, crawl);
    const isAccepted = flags.writeBaseline !== undefined && judge(crawl, [], flags).result === "pass";
    const findings = isAccepted ? [] : withoutKnown(all, baseline, crawl);
    const verdict = judge(crawl, findings, flags);
    const known = all.length - findings.length;
    process.exitCode = EXIT[verdict.result];

    const { result, gaps, failing } = verdict;
    if (flags.json) stdout.json({ result, gaps, failing: failing.length, in_baseline: known, crawl, findings });
    else showResult(crawl, findings, known, verdict, flags);
    const advice = resumeAdvice(crawl, flags);
    if (advice) stderr.line("To go on: ", paint("bold", advice));

    if (flags.writeBaseline !== undefined) {
      if (isAccepted) await saveFile(flags.writeBaseline, baselineText(all, crawl));
      else stderr.line(`${flags.writeBaseline} was not written: a baseline needs a complete crawl.`);
    }
    if (flags.junit) await saveFile(flags.junit, junitReport(crawl, verdict, await rulesThatRan(client, crawl)));
    for (const path of flags.export ?? []) {
      const { body } = await client.send(`${crawlPath(crawl.id)}/export/${basename(path)}`);
      await saveFile(path, body ? wholeExport(body) : "");
    }
  };
}
