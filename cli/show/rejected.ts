import type { Rejection } from "../api/shapes";
import { paint, type Terminal } from "./terminal";
import { figure } from "./words";

const MAX_SHOWN = 10;

export function showRejected(terminal: Terminal, rejected: Rejection[], total: number): void {
  for (const { line, url, reason } of rejected.slice(0, MAX_SHOWN)) {
    terminal.line(paint("yellow", line ? `line ${line}: ` : "rejected: "), url, paint("dim", `  ${reason}`));
  }
  if (total > MAX_SHOWN) terminal.line(`… and ${figure(total - MAX_SHOWN)} more`);
}
