import { join } from "node:path";

/** The checkout, or the package's folder under node_modules. Nothing is ever written there. */
export const PACKAGE_ROOT = join(import.meta.dirname, "..", "..");

export const WRANGLER_CONFIG = join(PACKAGE_ROOT, "wrangler.toml");
