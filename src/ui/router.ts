import { type Context, Hono } from "hono";

type Bound = { Bindings: Env };

export type PageContext = Context<Bound>;

export const createRouter = () => new Hono<Bound>();

export const PAGE_SIZE = 100;

export const pagingOf = (c: PageContext, limit = PAGE_SIZE) => ({ limit, cursor: c.req.query("cursor") });

/** A filter form sends its empty fields too, and those mean "any". */
export function filtersOf(c: PageContext, ...names: string[]): Record<string, string> {
  const given = names.map((name) => [name, c.req.query(name)?.trim()]);
  return Object.fromEntries(given.filter(([, value]) => value));
}

export function withQuery(path: string, query: Record<string, string | null | undefined>): string {
  const given = Object.entries(query).filter((entry): entry is [string, string] => Boolean(entry[1]));
  return given.length > 0 ? `${path}?${new URLSearchParams(given)}` : path;
}
