import { readFile } from "node:fs/promises";
import { builtinModules, createRequire } from "node:module";
import { build, type Plugin } from "esbuild";
import { PACKAGE_ROOT } from "./installation";

/** workerd has Node's modules built in, but offers them to `import` only, so a `require` goes through a stub. */
const nodeModules: Plugin = {
  name: "node-modules",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: new RegExp(`^(node:.+|${builtinModules.join("|")})$`) }, ({ path, kind }) => {
      const name = path.startsWith("node:") ? path : `node:${path}`;
      return kind === "require-call" ? { path: name, namespace: "required" } : { path: name, external: true };
    });
    onLoad({ filter: /^/, namespace: "required" }, ({ path }) => ({
      contents: `import builtIn from "${path}"; module.exports = builtIn;`,
    }));
  },
};

/** For the `Text` rules of wrangler.toml. As in wrangler, a glob is matched on the import as written. */
const textModules = (globs: string[]): Plugin => ({
  name: "text-modules",
  setup({ onResolve, onLoad }) {
    for (const glob of globs) {
      const filter = new RegExp(`^${glob.replace(/[.+?^$|()[\]{}]/g, "\\$&").replace(/\*+/g, ".*")}$`);
      onResolve({ filter }, ({ path, importer }) => ({
        path: createRequire(importer).resolve(path),
        namespace: "text",
      }));
    }
    onLoad({ filter: /^/, namespace: "text" }, async ({ path }) => ({
      contents: await readFile(path),
      loader: "text",
    }));
  },
});

/**
 * The Worker as one module, built in memory for the same target and export conditions as wrangler builds it. A local
 * run does not `minify`, as no source map would give its stack traces their names back.
 */
export async function bundleWorker(main: string, textGlobs: string[], { minify = false } = {}): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: [main],
    absWorkingDir: PACKAGE_ROOT,
    bundle: true,
    write: false,
    minify,
    format: "esm",
    target: "es2024",
    conditions: ["workerd", "worker", "browser"],
    external: ["cloudflare:*"],
    // Repeated from tsconfig.json, which esbuild ignores for code under node_modules.
    jsx: "automatic",
    jsxImportSource: "hono/jsx",
    plugins: [nodeModules, textModules(textGlobs)],
    logLevel: "silent",
  });
  return outputFiles.map((file) => file.text).join("");
}
