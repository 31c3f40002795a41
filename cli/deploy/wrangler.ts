import { spawnSync } from "node:child_process";

/** Runs wrangler for its output. `npm run` puts the project's own on the PATH. */
export function ask(...args: string[]): string {
  const { status, stdout, stderr, error } = spawnSync("wrangler", args, { encoding: "utf8" });
  if (status !== 0) throw new Error(`wrangler ${args.join(" ")} failed.\n${error?.message ?? stdout + stderr}`);
  return stdout;
}

/** Null if wrangler says that the thing is absent. Any other failure is thrown, since it shows nothing either way. */
export function askUnlessAbsent(absent: RegExp, ...args: string[]): string | null {
  try {
    return ask(...args);
  } catch (error) {
    if (absent.test(String(error))) return null;
    throw error;
  }
}

/** Runs wrangler on the user's terminal, where it may ask questions. */
export function perform(...args: string[]): void {
  const { status } = spawnSync("wrangler", args, { stdio: "inherit" });
  if (status !== 0) throw new Error(`wrangler ${args.join(" ")} failed.`);
}

/** Warnings about the environment may come before the JSON. */
export const jsonList = <Item>(output: string): Item[] => JSON.parse(output.slice(output.search(/^\[/m)));
