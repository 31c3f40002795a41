// The Worker's size, and how much longer workerd takes to start with it than with an empty one.
import { gzipSync } from "node:zlib";
import { Miniflare } from "miniflare";
import { unstable_readConfig } from "wrangler";
import { bundleWorker } from "../../cli/runtime/bundle.ts";
import { WRANGLER_CONFIG } from "../../cli/runtime/installation.ts";
import { median, takeTurns, whole } from "../rig/figures.js";

const EMPTY_WORKER = "export default { fetch: () => new Response() };";
// A quarter of what Cloudflare allows.
const GOAL_MS = 250;

export async function* measure(plan) {
  const config = unstable_readConfig({ config: WRANGLER_CONFIG });
  const textGlobs = config.rules.flatMap(({ globs }) => globs);
  const bundle = await bundleWorker(config.main, textGlobs, { minify: config.minify });
  const kibibytes = (bytes) => `${whole(bytes / 1024)} KiB`;
  yield {
    label: "Bundle",
    figure: `${kibibytes(Buffer.byteLength(bundle))}, ${kibibytes(gzipSync(bundle).length)} gzipped`,
  };

  const times = await takeTurns([EMPTY_WORKER, bundle], plan.rounds * 2 + 1, async (contents) => {
    const startedAt = performance.now();
    const runtime = new Miniflare({
      modules: [{ type: "ESModule", path: "worker.js", contents }],
      compatibilityDate: config.compatibility_date,
      compatibilityFlags: config.compatibility_flags,
      host: "127.0.0.1",
      port: 0,
      cf: false,
    });
    await runtime.ready;
    const tookMs = performance.now() - startedAt;
    await runtime.dispose();
    return tookMs;
  });
  const startMs = median(times.get(bundle)) - median(times.get(EMPTY_WORKER));
  yield { label: "Start-up", figure: `${whole(startMs)} ms`, goal: `under ${GOAL_MS} ms`, isMet: startMs < GOAL_MS };
}
