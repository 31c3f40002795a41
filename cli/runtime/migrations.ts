import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { Miniflare } from "miniflare";
import { PACKAGE_ROOT } from "./installation";

const FOLDER = join(PACKAGE_ROOT, "migrations");

// wrangler's own table, so that `wrangler d1 … --local --persist-to` agrees about what has been applied.
const LEDGER = `CREATE TABLE IF NOT EXISTS d1_migrations (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT UNIQUE,
  applied_at TIMESTAMP DEFAULT CURRENT_TIMESTAMP NOT NULL)`;

// Runs the statements that it is sent as one transaction, and answers with the rows of the last.
const BATCH_WORKER = `export default {
  fetch: async (request, { DB }) => DB.batch((await request.json()).map((sql) => DB.prepare(sql))).then(
    (results) => Response.json(results.at(-1).results),
    (error) => new Response(error.message, { status: 500 })),
};`;

/** Runs on a runtime of its own, before the Worker starts, so that no request or alarm meets an old schema. */
export async function applyMigrations(persistRoot: string, splitSql: (sql: string) => string[]): Promise<void> {
  const runtime = new Miniflare({
    modules: true,
    script: BATCH_WORKER,
    d1Databases: ["DB"],
    defaultPersistRoot: persistRoot,
    host: "127.0.0.1",
    port: 0,
    cf: false,
  });

  async function run(what: string, statements: string[]): Promise<unknown> {
    const reply = await runtime.dispatchFetch("http://batch/", { method: "POST", body: JSON.stringify(statements) });
    if (!reply.ok) throw new Error(`${what} failed: ${await reply.text()}`);
    return reply.json();
  }

  try {
    const applied = (await run("Opening the database", [LEDGER, "SELECT name FROM d1_migrations"])) as {
      name: string;
    }[];
    for (const name of (await readdir(FOLDER)).sort()) {
      if (!name.endsWith(".sql") || applied.some((row) => row.name === name)) continue;
      const statements = splitSql(await readFile(join(FOLDER, name), "utf8"));
      await run(`The migration ${name}`, [...statements, `INSERT INTO d1_migrations (name) VALUES ('${name}')`]);
    }
  } finally {
    await runtime.dispose();
  }
}
