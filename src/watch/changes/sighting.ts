// What a search engine would see at a URL. Headers such as ETag, and scripts, nonces and menus, are no part of it.

export const FIELDS = [
  "status",
  "redirect",
  "title",
  "description",
  "h1",
  "canonical",
  "indexability",
  "directives",
  "main_text",
] as const;
export type Field = (typeof FIELDS)[number];

export interface Sighting extends Record<Field, string | number | null> {
  /** `unread` was refused or failed, and `blocked` was not requested. Neither says anything of the page. */
  state: "present" | "gone" | "unread" | "blocked";
}

/** SQL for the state of the row of `urls` that is named `row`. */
export const stateSql = (row: string) => `CASE
  WHEN ${row}.outcome = 'robots_blocked' THEN 'blocked'
  WHEN ${row}.outcome != 'response' OR ${row}.is_refused OR ${row}.status >= 500 OR ${row}.status = 408
    OR ${row}.facts ->> '$.notIndexable' = 'unreadable' THEN 'unread'
  WHEN ${row}.status IN (404, 410) THEN 'gone'
  ELSE 'present' END`;

/** SQL for that row as a sighting in JSON, or NULL where a join found no row. */
export function sightingSql(row: string): string {
  const fact = (path: string) => `(${row}.facts ->> '$.${path}')`;
  const directive = (name: string) => `iif(${fact(`directives.${name}`)} IS NULL, '', '${name} ')`;
  const fields: Record<keyof Sighting, string> = {
    state: stateSql(row),
    status: `${row}.status`,
    redirect: `coalesce(${row}.redirect_to, ${fact("refresh")})`,
    title: fact("html.title"),
    description: fact("html.description"),
    h1: fact("html.h1"),
    canonical: fact("canonicals.urls[0]"),
    indexability: `iif(${row}.indexable, 'indexable', ${fact("notIndexable")})`,
    directives: `trim(${directive("noindex")} || ${directive("nofollow")} || coalesce(${fact("directives.snippet")}, ''))`,
    main_text: fact("html.textHash"),
  };
  const pairs = Object.entries(fields).map(([name, sql]) => `'${name}', ${sql}`);
  return `iif(${row}.id IS NULL, NULL, json_object(${pairs.join()}))`;
}

export const parseSighting = (json: string | null): Sighting | null => JSON.parse(json ?? "null");

export const isRead = ({ state }: Sighting) => state === "present" || state === "gone";

/** A page that has become a redirect has not also lost its title, so content is compared only where both have some. */
export function changedFields(before: Sighting, after: Sighting): Field[] {
  const haveContent = before.main_text !== null && after.main_text !== null;
  const isComparable = haveContent || before.status === after.status;
  return (isComparable ? FIELDS : FIELDS.slice(0, 2)).filter((field) => before[field] !== after[field]);
}
