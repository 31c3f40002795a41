import type { CrawlOptions } from "../../crawl/options";
import { invalidField } from "../../platform/problem";
import { PAGE_RULES } from "./page";
import { GROUPS, type RuleText } from "./rule";
import { SITE_RULES } from "./site";
import { ROBOTS_RULES } from "./site/robots";
import { SITEMAP_FILE_RULES } from "./site/sitemap-files";
import type { RuleOn } from "./site-rule";

export interface Rule extends RuleText, Pick<RuleOn<never>, "skips" | "isCertain"> {
  /** `page` is judged from one response; `site` needs the rest of the crawl. */
  scope: "page" | "site";
}

/** Every rule, by group. */
export const RULES: Rule[] = [
  ...PAGE_RULES.map((rule): Rule => ({ ...rule, scope: "page" })),
  ...[...ROBOTS_RULES, ...SITEMAP_FILE_RULES, ...SITE_RULES].map((rule): Rule => ({ scope: "site", ...rule })),
].sort((one, other) => GROUPS.indexOf(one.group) - GROUPS.indexOf(other.group));

const BY_ID = new Map(RULES.map((rule) => [rule.id, rule]));

export const findRule = (id: string) => BY_ID.get(id);

/** Refuses an id that names no rule, since a slip in it would otherwise look like a clean result. */
export function checkRuleId(field: string, id: string): void {
  if (!BY_ID.has(id)) throw invalidField(field, `"${id.slice(0, 100)}" is not a rule. GET /v1/rules lists them.`);
}

export function checkIgnoredRules(ignore: CrawlOptions["ignore"]): void {
  for (const [index, { rule }] of ignore.entries()) checkRuleId(`ignore.${index}.rule`, rule);
}
