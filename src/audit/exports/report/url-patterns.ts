export interface UrlPattern<Item> {
  /** Such as `/blog/*` or `/search?*`, after the origin where that is not the site's own. */
  pattern: string;
  count: number;
  example: Item;
}

const MAX_DEPTH = 3;
// A folder that holds nearly everything, such as /en/, says nothing of where a fault lies.
const DOMINANT_SHARE = 0.8;

function patternOf(url: string, siteOrigin: string, depth: number): string {
  const { origin, pathname, search } = new URL(url);
  const folders = pathname.split("/").slice(1, -1);
  const prefix = origin === siteOrigin ? "" : origin;
  if (search && folders.length < depth) return `${prefix}${pathname}?*`;
  // `/*` would read as the whole site.
  if (!prefix && folders.length === 0) return "(top level)";
  return [prefix, ...folders.slice(0, depth), "*"].join("/");
}

/** Groups by folder, the largest group first, since one template usually causes a whole folder's findings. */
export function rollUp<Item extends { url: string }>(items: Item[], siteOrigin: string, depth = 1): UrlPattern<Item>[] {
  const groups = new Map<string, UrlPattern<Item>>();
  for (const example of items) {
    const pattern = patternOf(example.url, siteOrigin, depth);
    const group = groups.get(pattern) ?? { pattern, count: 0, example };
    group.count++;
    groups.set(pattern, group);
  }
  const patterns = [...groups.values()].sort((a, b) => b.count - a.count);
  const isDominated = (patterns[0]?.count ?? 0) > items.length * DOMINANT_SHARE;
  if (!isDominated || depth === MAX_DEPTH) return patterns;
  const finer = rollUp(items, siteOrigin, depth + 1);
  // Going deeper is no gain if it leaves a group for nearly every URL.
  return finer.length <= items.length / 2 ? finer : patterns;
}
