// Two costs of @cloudflare/vitest-pool-workers 0.15 that a crawl, with its thousands of calls, turns into minutes.

// Each request, message and object wraps the entry point's prototype in one more Proxy, and a lookup through n of them
// takes n² steps. One layer does all that the rest do.
const prototypeProxies = new WeakSet();
globalThis.Proxy = new Proxy(Proxy, {
  construct(RealProxy, [target, handler]) {
    if (prototypeProxies.has(target)) return target;
    const proxy = new RealProxy(target, handler);
    if (Object.hasOwn(target, "constructor") && target.constructor.name === "Class") prototypeProxies.add(proxy);
    return proxy;
  },
});

// Each call to an object imports the Worker again, and asks Vite, in another process, where to find it.
const { moduleRunner } = globalThis.__vitest_mocker__;
const importModule = moduleRunner.import.bind(moduleRunner);
let worker;
moduleRunner.import = (path) => {
  if (!path.endsWith("/src/worker.ts")) return importModule(path);
  worker ??= importModule(path);
  return worker;
};
