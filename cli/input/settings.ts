import { existsSync, readFileSync } from "node:fs";
import { parseEnv } from "node:util";
import { InvalidArgumentError, Option } from "commander";

const FILE = ".dev.vars";
const PREFIX = "ANDANTE_";

export interface LocalFlags {
  persistTo: string;
  var?: Record<string, string>;
}

export const persistToOption = () =>
  new Option("--persist-to <folder>", "where local data is kept").default(".andante").env("ANDANTE_PERSIST_TO");

export const varOption = () =>
  new Option("--var <NAME:VALUE>", "a setting, such as LADDER_PAUSES:5,10,20 (repeatable)").argParser(
    (text, earlier: Record<string, string> | undefined) => {
      const [, name, value] = /^(\w+):(.*)$/s.exec(text) ?? [];
      if (name === undefined || value === undefined) throw new InvalidArgumentError("Write it as NAME:VALUE.");
      return { ...earlier, [name]: value };
    },
  );

/** The settings of a local Worker: `--var` wins over `ANDANTE_<NAME>` in the environment, and that over the file. */
export function localSettings(flags: LocalFlags): Record<string, string> {
  const saved = existsSync(FILE) ? parseEnv(new TextDecoder().decode(readFileSync(FILE))) : {};
  const exported = Object.entries(process.env)
    .filter(([name]) => name.startsWith(PREFIX))
    .map(([name, value]) => [name.slice(PREFIX.length), value]);
  const isSet = ([, value]: unknown[]) => value !== "";
  return { ...Object.fromEntries([...Object.entries(saved), ...exported].filter(isSet)), ...flags.var };
}
