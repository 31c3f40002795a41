// Loads the Worker, bundled as `npm start` bundles it, with a world's clock, network and chance as its globals.
import { createHash, createHmac, KeyObject, sign, subtle, timingSafeEqual } from "node:crypto";
import { createRequire } from "node:module";
import { join } from "node:path";
import { compileFunction } from "node:vm";
import { transform } from "esbuild";
import { unstable_readConfig } from "wrangler";
import { bundleWorker } from "../../../cli/runtime/bundle";
import { PACKAGE_ROOT } from "../../../cli/runtime/installation";
import { fetchIn } from "./web";

class DurableObject {
  constructor(ctx, env) {
    Object.assign(this, { ctx, env });
  }
}

// workerd has these, and Node 20 does not.
Promise.withResolvers ??= () => {
  const settlers = {};
  return { promise: new Promise((resolve, reject) => Object.assign(settlers, { resolve, reject })), ...settlers };
};
ArrayBuffer.prototype.transfer ??= function (length) {
  return structuredClone(this, { transfer: [this] }).slice(0, length);
};
Uint8Array.fromBase64 ??= (text) => Uint8Array.from(Buffer.from(text, "base64"));
Uint8Array.prototype.toBase64 ??= function () {
  return Buffer.from(this).toString("base64");
};
Uint8Array.prototype.setFromBase64 ??= function (text) {
  this.set(Buffer.from(text, "base64"));
};
// A simulated body comes in one piece, so a plain read gives all that there is room for.
ReadableStreamBYOBReader.prototype.readAtLeast = function (_, view) {
  return this.read(view);
};

const signatureOf = (secret, bytes) => createHmac("sha256", secret).update(bytes).digest();

const requireBuiltIn = createRequire(import.meta.url);

function globalsOf(stage) {
  const now = () => stage.world?.clock.now ?? 0;
  const after = (ms, run) => stage.world.clock.after(ms, stage.world.clock.current, run);
  return {
    require: (name) => (name === "cloudflare:workers" ? { DurableObject } : requireBuiltIn(name)),
    Date: class extends Date {
      static now = now;
      constructor(...given) {
        super(...(given.length > 0 ? given : [now()]));
      }
    },
    setTimeout: (run, ms) => after(ms, run),
    clearTimeout: (event) => Object.assign(event ?? {}, { isCancelled: true }),
    scheduler: { wait: (ms) => new Promise((resolve) => after(ms, resolve)) },
    fetch: (input, init) => fetchIn(stage.world, input, init),
    console: { error: (...parts) => stage.world.logged.push(parts) },
    // Node's own would answer from another thread, at a moment that no seed decides.
    crypto: {
      getRandomValues: (bytes) =>
        Object.assign(
          bytes,
          bytes.map(() => stage.world.chance.between(0, 255)),
        ),
      subtle: {
        digest: async (_, bytes) => Uint8Array.from(createHash("sha256").update(bytes).digest()).buffer,
        importKey: async (format, key, ...rest) => (format === "raw" ? key : subtle.importKey(format, key, ...rest)),
        sign: async (_, key, bytes) =>
          key.type === "private" ? sign("sha256", bytes, KeyObject.from(key)) : signatureOf(key, bytes),
        verify: async (_, secret, signature, bytes) => signatureOf(secret, bytes).equals(signature),
        timingSafeEqual,
      },
    },
  };
}

async function bundle(root) {
  const { main, rules } = unstable_readConfig({ config: join(root, "wrangler.toml") });
  const textGlobs = rules.flatMap(({ globs }) => globs);
  const code = await bundleWorker(main, textGlobs);
  return transform(code, { format: "cjs" });
}

const bundles = new Map();

/**
 * The Worker's exports, and `stage`, whose `world` is the one that it runs in. `alter` may change the bundle's text,
 * to plant a bug. `root` may be the checkout of another release.
 */
export async function loadWorker(alter = (code) => code, root = PACKAGE_ROOT) {
  if (!bundles.has(root)) bundles.set(root, bundle(root));
  const stage = { world: null };
  const globals = { ...globalsOf(stage), module: {} };
  compileFunction(alter((await bundles.get(root)).code), Object.keys(globals), { filename: "worker.js" })(
    ...Object.values(globals),
  );
  return { ...globals.module.exports, stage };
}
