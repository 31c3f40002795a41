import type { ConnectionFlags } from "../api/connection";
import { EXIT } from "../gate/verdict";
import { resumeCommand } from "../show/resume-advice";
import { stderr } from "../show/terminal";

// Under npm or npx one Ctrl-C arrives twice: from the terminal, and passed on.
const ECHO_MS = 500;

/** Aborts at the first Ctrl-C. The second ends the process. */
export function watchInterrupt(id: string, flags: ConnectionFlags): AbortSignal {
  const interrupt = new AbortController();
  let firstAt: number | undefined;
  function onSignal(): void {
    firstAt ??= Date.now();
    interrupt.abort();
    if (Date.now() - firstAt < ECHO_MS) return;
    stderr.line();
    stderr.line(`To go on: ${resumeCommand(id, flags)}`);
    process.exit(EXIT.incomplete);
  }
  process.on("SIGINT", onSignal).on("SIGTERM", onSignal);
  return interrupt.signal;
}
