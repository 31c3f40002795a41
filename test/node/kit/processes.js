// Runs the `andante` command as a user does, in a scratch folder.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, vi } from "vitest";

export const ROOT = join(import.meta.dirname, "..", "..", "..");

const children = [];
const folders = [];

afterAll(async () => {
  for (const { child } of children) child.kill();
  await Promise.all(children.map(({ ended }) => ended));
  for (const folder of folders) rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
});

export function scratchFolder() {
  folders.push(mkdtempSync(join(tmpdir(), "andante-test-")));
  return folders.at(-1);
}

export const until = (probe) => vi.waitUntil(probe, { timeout: 90_000, interval: 50 });

/** The process leads a group of its own, as it would in a terminal. `ended` gives `{code, stdout, stderr}`. */
export function launch(program, args, { cwd = scratchFolder(), env } = {}) {
  const inherited = Object.entries(process.env).filter(([name]) => !/^(ANDANTE|RELAY|CLOUDFLARE)_/.test(name));
  const child = spawn(program, args.map(String), {
    cwd,
    env: { ...Object.fromEntries(inherited), ...env },
    stdio: ["ignore", "pipe", "pipe"],
    detached: true,
  });
  const output = { stdout: "", stderr: "" };
  for (const name of Object.keys(output)) {
    child[name].setEncoding("utf8").on("data", (text) => {
      output[name] += text;
    });
  }
  const run = {
    child,
    ended: once(child, "close").then(([code]) => ({ code, ...output })),
    signalGroup: (signal) => process.kill(-child.pid, signal),
    /** Waits for the process to print something that matches. */
    printed: (pattern) =>
      until(() => {
        const match = pattern.exec(output.stdout + output.stderr);
        if (!match && child.exitCode !== null) throw new Error(`Ended without ${pattern}:\n${output.stderr}`);
        return match;
      }),
  };
  children.push(run);
  return run;
}

export const andante = (args, options) => launch(process.execPath, [join(ROOT, "cli", "andante.js"), ...args], options);
