// Installs the package as a user does, into an empty folder outside the checkout, and has it audit the demo's shop.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { PAGES } from "../demo/catalogue";
import { openShop } from "../demo/shop";

const CHECKOUT = join(import.meta.dirname, "..");
const scratch = mkdtempSync(join(tmpdir(), "andante-install-"));
const project = join(scratch, "project");

// What `npm run` and npx export would lead npm, and the command, back to the checkout.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(npm_(?!config_)|npm_config_(local_)?prefix$|ANDANTE_)/.test(name)),
);
const run = (cwd, program, ...args) => promisify(execFile)(program, args, { cwd, env, timeout: 280_000 });

const sources = {
  async tarball() {
    const { stdout } = await run(CHECKOUT, "npm", "pack", "--silent", "--pack-destination", scratch);
    return join(scratch, stdout.trim());
  },
  async git() {
    const { stdout } = await run(CHECKOUT, "git", "rev-parse", "HEAD");
    return `git+${pathToFileURL(CHECKOUT)}#${stdout.trim()}`;
  },
};

try {
  mkdirSync(project);
  const source = await sources[process.argv[2]]();
  await run(project, "npm", "install", "--prefix", project, "--no-audit", "--no-fund", source);
  const installed = () => readdirSync(join(project, "node_modules"), { recursive: true }).sort();
  const before = installed();

  const shop = await openShop(1000, 1000);
  const flags = ["--rate", "50", "--fail-on", "never", "--json", "--export", "report.html"];
  const { stdout } = await run(
    project,
    join(project, "node_modules", ".bin", "andante"),
    "crawl",
    shop.origin,
    ...flags,
  );
  const { crawl, findings } = JSON.parse(stdout);

  assert.equal(crawl.coverage.pages_audited, PAGES.length);
  assert.ok(findings.some(({ rule, url }) => rule === "title_missing" && url === `${shop.origin}/tea/matcha`));
  assert.match(readFileSync(join(project, "report.html"), "utf8"), /\/tea\/matcha/);
  assert.deepEqual(installed(), before, "the command wrote under node_modules");
  console.log(`Installed from ${process.argv[2]}: ${PAGES.length} pages audited, ${findings.length} findings.`);
} finally {
  rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
}
