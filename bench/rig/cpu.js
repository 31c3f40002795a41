import { readFileSync } from "node:fs";

const TICK_MS = 10;

/** The CPU time that workerd has used: for the Worker and its objects, and for the local D1 and queue too. Linux only. */
export function workerdCpuMs({ pid }) {
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").trim().split(" ");
  const stat = children
    .map((child) => readFileSync(`/proc/${child}/stat`, "utf8"))
    .find((line) => /workerd/.test(line));
  const [user, system] = stat.split(" ").slice(13, 15).map(Number);
  return (user + system) * TICK_MS;
}
