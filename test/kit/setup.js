import { applyD1Migrations } from "cloudflare:test";
import { env } from "cloudflare:workers";
import fc from "fast-check";
import "./pool-speed";

await applyD1Migrations(env.DB, env.MIGRATIONS);

fc.configureGlobal({ seed: 429 });
