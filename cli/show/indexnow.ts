import { counted, figure } from "../../src/platform/wording";
import type { Fill, Queued, Site, Submission } from "../api/shapes";
import { showRejected } from "./rejected";
import { paint, stdout } from "./terminal";
import { COMMAND, dayAndTime, shellWord } from "./words";

const KEY_COLOURS = { verified: "green", wrong: "red", unknown: "yellow" } as const;

export function showSite({ origin, pending, accepted, rejected, key_state, key_advice, stuck_reason }: Site): void {
  const backlog = `: ${figure(accepted)} accepted, ${figure(pending)} pending, key `;
  stdout.line(paint("bold", origin), backlog, paint(KEY_COLOURS[key_state], key_state));
  const remarks = new Set([
    key_state === "verified" ? null : key_advice,
    pending > 0 ? stuck_reason : null,
    rejected > 0 &&
      `The endpoints reject ${counted(rejected, "URL")}. To give up: ${COMMAND} indexnow withdraw ${shellWord(origin)}`,
  ]);
  for (const remark of remarks) if (remark) stdout.line(paint("yellow", "  ! "), remark);
}

export function showQueued({ queued, rejected_count, rejected, problems = [] }: Queued & Partial<Fill>): void {
  stdout.line(`${counted(queued, "URL")} newly queued, ${figure(rejected_count)} rejected`);
  showRejected(stdout, rejected, rejected_count);
  for (const problem of problems) stdout.line(paint("yellow", "  ! "), problem);
}

export function showSubmission({ at, url_count, attempts, accepted_by, advice }: Submission): void {
  stdout.line(`  A batch of ${counted(url_count, "URL")} at ${dayAndTime(at)} UTC`);
  for (const { endpoint, meaning } of attempts) {
    stdout.line(`    ${endpoint}  `, paint(endpoint === accepted_by ? "green" : "yellow", meaning));
  }
  stdout.line(paint("dim", `    ${advice}`));
}
