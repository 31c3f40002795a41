// Runs the Worker in workerd, minified as it is deployed, with sockets that `andante serve` does not offer.
import { Miniflare } from "miniflare";
import { afterAll } from "vitest";
import * as wrangler from "wrangler";
import { bundleWorker } from "../../../cli/runtime/bundle";
import { WRANGLER_CONFIG } from "../../../cli/runtime/installation";
import { applyMigrations } from "../../../cli/runtime/migrations";
import { scratchFolder } from "./processes";
import { clientOf, TOKEN } from "./service";

const runtimes = [];

afterAll(() => Promise.all(runtimes.map((runtime) => runtime.dispose())));

/** `options` are Miniflare's. The result has the calls of `startService`. */
export async function startWorker(options) {
  const { workerOptions, main } = wrangler.unstable_getMiniflareWorkerOptions(WRANGLER_CONFIG);
  const textGlobs = workerOptions.modulesRules.filter(({ type }) => type === "Text").flatMap(({ include }) => include);
  const defaultPersistRoot = scratchFolder();
  await applyMigrations(defaultPersistRoot, ["DB"], wrangler.unstable_splitSqlQuery);
  const runtime = new Miniflare({
    ...workerOptions,
    modules: [{ type: "ESModule", path: "worker.js", contents: await bundleWorker(main, textGlobs, { minify: true }) }],
    bindings: { API_TOKEN: TOKEN },
    d1Databases: ["DB"],
    browserRendering: undefined,
    defaultPersistRoot,
    host: "127.0.0.1",
    stripCfConnectingIp: false,
    cf: false,
    ...options,
  });
  runtimes.push(runtime);
  return clientOf((await runtime.ready).origin);
}
