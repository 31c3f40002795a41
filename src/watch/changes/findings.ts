import { z } from "zod";
import { checkRuleId, findRule, RULES, type Rule } from "../../audit/rules";
import { SEVERITIES } from "../../audit/rules/rule";
import { readSummary } from "../../audit/summary";
import { type Listing, pagingFields, readCursor } from "../../platform/paging";
import { findHidden } from "./hidden";
import { getPair, type Pair } from "./pair";
import { type Approach, type Evidence, evidenceSql, recheckTest } from "./rechecking";
import { fillPage, findEdge, LAST_URL, STRETCH_ROWS, type Stretch } from "./stretch";
import { findUnlinked, MAX_SOURCES_CHECKED } from "./unlinked";
import { sinceField } from "./urls";

export const findingChangeView = z
  .object({
    rule: z.string(),
    severity: z.enum(SEVERITIES),
    url: z.string(),
    change: z.enum(["new", "fixed", "not_rechecked"]),
    message: z.string().describe("From the crawl that has the finding"),
    certain: z.boolean(),
  })
  .meta({ id: "FindingChange" });

export type FindingChange = z.output<typeof findingChangeView>;

export const findingChangeQuery = z.strictObject({
  ...pagingFields,
  since: sinceField,
  change: findingChangeView.shape.change.optional(),
  severity: findingChangeView.shape.severity.optional(),
  rule: z.string().optional(),
});

export type FindingKey = [rule: string, url: string];

const GRAVEST_FIRST = SEVERITIES.flatMap((severity) => RULES.filter((rule) => rule.severity === severity));

/** Parameters: ?1 and ?2 are the earlier and the later crawl, and ?3 and ?4 their generations. */
const onlyIn = (own: 1 | 2, other: 1 | 2) => `
  found.crawl_id = ?${own} AND found.generation = ?${own + 2} AND found.rule IN (SELECT value FROM json_each(?5))
  AND found.url > ?6 AND found.url <= ?7 AND NOT EXISTS (
    SELECT 1 FROM findings WHERE crawl_id = ?${other} AND generation = ?${other + 2} AND rule = found.rule AND url = found.url)`;

const COLUMNS = "found.rule, found.url, found.message, found.certain, found.sources";
const WITHOUT_FRAGMENT = "substr(found.url, 1, instr(found.url || '#', '#') - 1)";

const APPEARED = `SELECT ${COLUMNS} FROM findings found WHERE ${onlyIn(2, 1)}`;
const VANISHED = `
  SELECT ${COLUMNS}, ${evidenceSql("found.url")} FROM findings found
  LEFT JOIN urls old ON old.crawl_id = ?1 AND old.url = ${WITHOUT_FRAGMENT}
  LEFT JOIN urls new ON new.crawl_id = ?2 AND new.url = ${WITHOUT_FRAGMENT}
  WHERE ${onlyIn(1, 2)}`;

type Row = Evidence & { rule: string; message: string; certain: number; sources: number | null };

const encoder = new TextEncoder();
/** A cursor needs SQLite's order, which is that of the bytes. A fragment need not be ASCII. */
const inByteOrder = (url: string) => String.fromCharCode(...encoder.encode(url));

/** Makes a function that reads the next stretch of changes: some of one rule's, or all of several small rules'. */
export async function findingChangeReader(db: D1Database, pair: Pair, rules = GRAVEST_FIRST) {
  const summaries = [await readSummary(db, pair.earlier.id), await readSummary(db, pair.later.id)];
  const ids = [pair.earlier.id, pair.later.id];
  const generations = summaries.map((summary) => summary?.generation ?? 0);
  const sizeOf = ({ id }: Rule) => Math.max(...summaries.map((summary) => summary?.rules[id]?.flagged ?? 0));

  async function readApproaches(vanished: Row[]): Promise<(row: Row) => Approach> {
    const absent = vanished.flatMap(({ page_url, after }) => (page_url !== null && after === null ? [page_url] : []));
    const hidden = await findHidden(db, pair.earlier.id, pair.later, absent);
    const targets = vanished.flatMap(({ id, sources }) =>
      id && sources && sources <= MAX_SOURCES_CHECKED ? [id] : [],
    );
    const unlinked = await findUnlinked(db, ids, generations[0] ?? 0, targets);
    return ({ id, page_url, sources }) => ({
      isHidden: page_url !== null && hidden.has(page_url),
      isUnlinked: id !== null && sources !== null && unlinked.has(id),
    });
  }

  function judge(rule: Rule, appeared: Row[], vanished: Row[], approachOf: (row: Row) => Approach): FindingChange[] {
    const { id, severity } = rule;
    const wasRechecked = recheckTest(pair, rule, summaries[1]?.rules[id]);
    const as = (change: FindingChange["change"], { url, message, certain }: Row) => ({
      order: inByteOrder(url),
      item: { rule: id, severity, url, change, message, certain: certain === 1 },
    });
    const changes = appeared.filter((row) => row.rule === id).map((row) => as("new", row));
    for (const row of vanished.filter((each) => each.rule === id)) {
      if (!wasRechecked(row, approachOf(row))) changes.push(as("not_rechecked", row));
      // An uncertain finding that a better crawl does not bear out may never have been true.
      else if (row.certain) changes.push(as("fixed", row));
    }
    return changes.sort((one, other) => (one.order < other.order ? -1 : 1)).map(({ item }) => item);
  }

  return async ([fromRule, afterUrl]: FindingKey): Promise<Stretch<FindingChange, FindingKey>> => {
    const start = rules.findIndex(({ id }) => id === fromRule);
    const [first, ...rest] = rules.slice(Math.max(start, 0)).filter((rule) => rule.id === fromRule || sizeOf(rule) > 0);
    if (!first) return { items: [], next: null };
    const taken = [first];
    let room = afterUrl === "" ? STRETCH_ROWS - sizeOf(first) : -1;
    for (const rule of rest) {
      room -= sizeOf(rule);
      if (room >= 0) taken.push(rule);
    }
    const from = "findings WHERE crawl_id = ? AND generation = ? AND rule = ?";
    const sides = ids.map((id, side): [string, ...unknown[]] => [from, id, generations[side], first.id]);
    const edge = sizeOf(first) > STRETCH_ROWS ? await findEdge(db, afterUrl, sides) : LAST_URL;

    const values = [...ids, ...generations, JSON.stringify(taken.map(({ id }) => id)), afterUrl, edge];
    const [appeared, vanished] = await db.batch<Row>(
      [APPEARED, VANISHED].map((sql) => db.prepare(sql).bind(...values)),
    );
    const approachOf = await readApproaches(vanished?.results ?? []);
    const items = taken.flatMap((rule) => judge(rule, appeared?.results ?? [], vanished?.results ?? [], approachOf));
    const following = rest[taken.length - 1];
    if (edge !== LAST_URL) return { items, next: [first.id, edge] };
    return { items, next: following ? [following.id, ""] : null };
  };
}

/** Errors first, then by rule and URL. */
export async function listFindingChanges(
  env: Env,
  crawlId: string,
  query: z.output<typeof findingChangeQuery>,
): Promise<Listing<FindingChange>> {
  if (query.rule !== undefined) checkRuleId("rule", query.rule);
  const pair = await getPair(env, crawlId, query.since);
  const rules = GRAVEST_FIRST.filter(
    ({ id, severity }) => id === (query.rule ?? id) && severity === (query.severity ?? severity),
  );
  return fillPage<FindingChange, FindingKey>(await findingChangeReader(env.DB, pair, rules), {
    after: readCursor(query, z.tuple([z.string().refine(findRule), z.string()])) ?? ["", ""],
    limit: query.limit,
    isWanted: ({ change }) => change === (query.change ?? change),
    keyOf: ({ rule, url }) => [rule, url],
  });
}
