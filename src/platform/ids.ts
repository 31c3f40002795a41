const ID_BYTES = 8;

const toId = (bytes: Uint8Array) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");

export const randomId = () => toId(crypto.getRandomValues(new Uint8Array(ID_BYTES)));

/** The same key always gives the same id, which makes creating a thing safe to repeat. */
export async function idFromKey(key: string): Promise<string> {
  return toId(new Uint8Array(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(key)), 0, ID_BYTES));
}
