import { deleteCookie, getSignedCookie, setSignedCookie } from "hono/cookie";
import { readSettings } from "../platform/settings";
import { DAY_MS, SECOND_MS } from "../platform/time";
import type { PageContext } from "./router";

const SESSION_MS = 7 * DAY_MS;

/** Browsers share cookies between ports, so two local services need two names. */
function cookieOf(c: PageContext) {
  const { protocol, port } = new URL(c.req.url);
  return `${protocol === "https:" ? "__Host-" : ""}andante${port && `-${port}`}`;
}

/** Behind a proxy that ends TLS, only the form's origin shows that the browser used HTTPS. */
const isOverHttps = ({ req }: PageContext) => [req.url, req.header("origin")].some((url) => url?.startsWith("https:"));

const attributesOf = (c: PageContext) =>
  ({ path: "/", httpOnly: true, sameSite: "Lax", secure: isOverHttps(c) }) as const;

/** The cookie holds only its own expiry. It is signed with the token, so a new token ends every session. */
export function openSession(c: PageContext, token: string): Promise<void> {
  const attributes = { ...attributesOf(c), maxAge: SESSION_MS / SECOND_MS };
  return setSignedCookie(c, cookieOf(c), String(Date.now() + SESSION_MS), token, attributes);
}

export function closeSession(c: PageContext): void {
  deleteCookie(c, cookieOf(c), attributesOf(c));
}

export async function hasSession(c: PageContext): Promise<boolean> {
  const { apiToken } = readSettings(c.env);
  return apiToken !== null && Number(await getSignedCookie(c, apiToken, cookieOf(c))) > Date.now();
}
