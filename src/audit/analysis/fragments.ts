import { edgeHasFragment, edgeKind, edgeTarget } from "../../crawl/packed-links";
import { FLAG, has } from "./flags";
import type { PageEdges } from "./link-graph";
import { endOf, type Routes } from "./redirects";
import type { Run } from "./run";
import { bucketOf, type Spools } from "./spools";

const MAX_FRAGMENTS_PER_READ = 20_000;
/** A longer one carries data for a script, and names no place on the page. */
const MAX_FRAGMENT_CHARS = 200;
// A bucket is read whole, and any number of pages may point into it.
const MAX_CHARS_PER_BUCKET = 8_000_000;
const RECORD_CHARS = 20;

// Picks the fragments out of the packed details, so that the links' URLs and texts stay in D1.
const FRAGMENTS = `
  SELECT from_id, (
    SELECT json_group_array(iif(length(value ->> 3) > ${MAX_FRAGMENT_CHARS}, '', value ->> 3))
    FROM json_each(details) WHERE value ->> 3 <> '') AS fragments
  FROM links WHERE crawl_id = ?1 AND from_id IN (SELECT value FROM json_each(?2)) ORDER BY from_id, part`;

/** The links into one page that share a fragment. */
export interface FragmentUse {
  pages: number;
  firstSourceId: number;
}

/** Spools the fragments of as many of these pages, from the first, as fit in one read. Returns those pages. */
export async function spoolFragments(run: Run, routes: Routes, pages: PageEdges[]): Promise<PageEdges[]> {
  // A browser keeps a fragment across redirects.
  const pageOf = (edge: number) => (edgeKind(edge) === "anchor" ? endOf(routes, edgeTarget(edge)) : 0);
  const isChecked = (edge: number) => has(routes.flags, pageOf(edge), FLAG.html);

  const wanted = new Map<number, number[]>();
  let count = 0;
  let taken = 0;
  for (const { id, edges } of pages) {
    taken++;
    const withFragment = edges.filter(edgeHasFragment);
    if (!withFragment.some(isChecked)) continue;
    wanted.set(id, withFragment);
    count += withFragment.length;
    if (count >= MAX_FRAGMENTS_PER_READ) break;
  }
  if (wanted.size === 0) return pages;

  const rows = await run.store.read<{ from_id: number; fragments: string }>(
    FRAGMENTS,
    JSON.stringify([...wanted.keys()]),
  );
  const uses = new Map<string, FragmentUse & { targetId: number; fragment: string; lastSourceId: number }>();
  for (const { from_id: id, fragments } of rows) {
    const texts: string[] = JSON.parse(fragments);
    for (const [index, edge] of (wanted.get(id)?.splice(0, texts.length) ?? []).entries()) {
      const fragment = texts[index];
      if (!fragment || !isChecked(edge)) continue;
      const targetId = pageOf(edge);
      const key = `${targetId}#${fragment}`;
      const use = uses.get(key) ?? { targetId, fragment, pages: 0, firstSourceId: id, lastSourceId: 0 };
      if (use.lastSourceId !== id) use.pages++;
      use.lastSourceId = id;
      uses.set(key, use);
    }
  }

  const { fragmentChars } = run.cursor;
  for (const { targetId, fragment, firstSourceId, pages } of uses.values()) {
    const bucket = bucketOf(targetId);
    fragmentChars[bucket] = (fragmentChars[bucket] ?? 0) + fragment.length + RECORD_CHARS;
    if (fragmentChars[bucket] > MAX_CHARS_PER_BUCKET) continue;
    run.spools.add("fragments", bucket, [targetId, fragment, firstSourceId, pages]);
  }
  return pages.slice(0, taken);
}

/** For each page of the bucket, the fragments that lead to it. */
export async function readFragments(spools: Spools, bucket: number): Promise<Map<number, Map<string, FragmentUse>>> {
  const byTarget = new Map<number, Map<string, FragmentUse>>();
  for (const [targetId, fragment, firstSourceId, pages] of await spools.read("fragments", bucket)) {
    const uses = byTarget.get(targetId) ?? new Map<string, FragmentUse>();
    byTarget.set(targetId, uses);
    const use = uses.get(fragment);
    if (use) use.pages += pages;
    else uses.set(fragment, { pages, firstSourceId });
  }
  return byTarget;
}
