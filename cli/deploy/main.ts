// `npm run deploy`. Each step looks before it acts, so the whole can be run again after a failure or an upgrade.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { unstable_readConfig } from "wrangler";
import { messageOf } from "../../src/platform/problem";
import { keptToken, openStateDir } from "../runtime/state";
import { ask, askUnlessAbsent, jsonList, perform } from "./wrangler";

const CONFIG = "wrangler.toml";
const TOKEN_DIR = join(".andante", "deployed");

function signIn(): void {
  if (process.env.CLOUDFLARE_API_TOKEN || askUnlessAbsent(/"loggedIn": *false/, "whoami", "--json") !== null) return;
  if (!process.stdin.isTTY) throw new Error("Not signed in. Run `npx wrangler login`, or set CLOUDFLARE_API_TOKEN.");
  perform("login");
}

/** wrangler applies migrations only to a database whose id is in the configuration. */
function provideDatabase(name: string): void {
  const findId = () =>
    jsonList<{ name: string; uuid: string }>(ask("d1", "list", "--json")).find((each) => each.name === name)?.uuid;
  let id = findId();
  if (!id) {
    ask("d1", "create", name);
    id = findId();
  }
  if (!id) throw new Error(`The database ${name} was created, but is not listed yet.`);
  writeFileSync(CONFIG, readFileSync(CONFIG, "utf8").replace(/^\s*database_name\s*=.*/m, `$&\ndatabase_id = "${id}"`));
  console.log(`The database is ${name}. Its id is now in ${CONFIG}.`);
}

function provideQueue(name: string): void {
  if (askUnlessAbsent(/Queue ".*" does not exist/, "queues", "info", name) === null) perform("queues", "create", name);
}

function hasToken(): boolean {
  const secrets = askUnlessAbsent(/Worker ".*" not found/, "secret", "list", "--format", "json");
  return secrets !== null && jsonList<{ name: string }>(secrets).some(({ name }) => name === "API_TOKEN");
}

/** The token is saved before it is uploaded, since Cloudflare never shows it again, and is kept out of build logs. */
function deployWithToken(): void {
  const folder = mkdtempSync(join(tmpdir(), "andante-"));
  const file = join(folder, "secrets.json");
  try {
    writeFileSync(file, JSON.stringify({ API_TOKEN: keptToken(openStateDir(TOKEN_DIR)) }));
    console.log(`The API token is in ${join(TOKEN_DIR, "token")}. Sign in with it at the address below.`);
    perform("deploy", "--secrets-file", file);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function deploy(): void {
  // Read, not assumed: users and the Deploy button may rename the database and the queue.
  const { d1_databases, queues } = unstable_readConfig({ config: CONFIG });
  const [database] = d1_databases;
  if (!database?.database_name) throw new Error(`${CONFIG} names no database.`);

  signIn();
  if (!database.database_id) provideDatabase(database.database_name);
  for (const { queue } of queues.producers ?? []) provideQueue(queue);
  perform("d1", "migrations", "apply", database.binding, "--remote");
  if (hasToken()) perform("deploy");
  else deployWithToken();
}

try {
  // `npm run deploy -- --dry-run` must not turn into a real deploy.
  if (process.argv.length > 2) throw new Error("It takes no arguments. To build only: npx wrangler deploy --dry-run");
  deploy();
} catch (error) {
  console.error(`The deploy stopped. ${messageOf(error)}\nIt is safe to run \`npm run deploy\` again.`);
  process.exitCode = 1;
}
