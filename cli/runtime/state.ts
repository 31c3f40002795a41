import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";

/** Makes the folder that holds the database, the objects' storage and the token, and gives its absolute path. */
export function openStateDir(path: string): string {
  const stateDir = resolve(path);
  const isNew = mkdirSync(stateDir, { recursive: true, mode: 0o700 }) !== undefined;
  if (isNew) writeFileSync(join(stateDir, ".gitignore"), "*\n");
  return stateDir;
}

/** The token that is used unless a setting gives another. It is made on first use. */
export function keptToken(stateDir: string): string {
  const file = join(stateDir, "token");
  const kept = existsSync(file) ? readFileSync(file, "utf8").trim() : "";
  if (kept) return kept;
  const token = randomBytes(24).toString("base64url");
  writeFileSync(file, `${token}\n`, { mode: 0o600 });
  return token;
}
