import { readSettings } from "./settings";

const digest = (text: string) => crypto.subtle.digest("SHA-256", new TextEncoder().encode(text));

/** Compares digests in constant time, so neither the token nor its length leaks. With no token set, nothing matches. */
export async function isApiToken(env: Env, offered: string): Promise<boolean> {
  const { apiToken } = readSettings(env);
  return apiToken !== null && crypto.subtle.timingSafeEqual(await digest(offered), await digest(apiToken));
}
