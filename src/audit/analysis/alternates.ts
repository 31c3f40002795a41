import { FLAG, has, raise } from "./flags";
import { addNote } from "./notes";
import type { Run, Stage } from "./run";
import { hashBuckets } from "./spools";

// Of those that are not indexable. One is enough to fire a rule, but the first may be an x-default that may redirect.
const MAX_UNFIT_NOTED = 6;
const MAX_ALTERNATES = 500;
const ENTRIES_PER_READ = 500;
// A page may have hundreds of alternates, and has only twenty hashes.
const BUCKETS_PER_HASH_BUCKET = 8;

const pairBuckets = ({ cursor }: Run) => hashBuckets(cursor) * BUCKETS_PER_HASH_BUCKET;

/** Takes the hreflang targets of one page, from its HTML and headers or from its sitemap entry. */
export function noteAlternates(run: Run, flags: Uint32Array, id: number, targets: number[]): void {
  if (!has(flags, id, FLAG.indexable)) return;
  if (targets.length > MAX_ALTERNATES) raise(flags, id, FLAG.partlyKnown);
  let unfit = 0;
  for (const target of new Set(targets.slice(0, MAX_ALTERNATES))) {
    if (target === id || !has(flags, target, FLAG.settled)) continue;
    const isIndexable = has(flags, target, FLAG.indexable);
    if (isIndexable) {
      run.cursor.hasAlternatePairs = true;
      run.spools.add("alternates", (id + target) % pairBuckets(run), [id, target]);
    }
    const isFit = has(flags, target, FLAG.internal)
      ? isIndexable && !has(flags, target, FLAG.blockedForGoogle)
      : has(flags, target, FLAG.ok);
    if (!isFit && unfit++ < MAX_UNFIT_NOTED) addNote(run.spools, id, "unfitAlternate", target);
  }
}

/** The position is a URL id. */
export const readSitemapAlternates: Stage = async (run, afterId) => {
  if (!run.cursor.sitemaps.haveAlternates || afterId >= run.cursor.idCount) return null;
  const flags = await run.columns.edit("flags");
  const entries = await run.store.read<{ url_id: number; targets: string }>(
    `SELECT url_id, (
       SELECT json_group_array(urls.id) FROM json_each(alternates) alternate
       CROSS JOIN urls ON urls.crawl_id = ?1 AND urls.url = alternate.value ->> 'url') AS targets
     FROM sitemap_entries WHERE crawl_id = ?1 AND url_id > ?2 AND url_id <= ?3 AND alternates IS NOT NULL`,
    afterId,
    afterId + ENTRIES_PER_READ,
  );
  for (const { url_id, targets } of entries) noteAlternates(run, flags, url_id, JSON.parse(targets));
  return afterId + ENTRIES_PER_READ;
};

/** Finds each page that names another which does not name it. The position is a bucket. */
export const pairAlternates: Stage = async (run, bucket) => {
  const { spools, cursor } = run;
  if (!cursor.hasAlternatePairs || bucket === pairBuckets(run)) {
    spools.drop("alternates");
    return null;
  }
  const flags = await run.columns.read("flags");
  const pairs = new Set<number>();
  for (const [from, to] of await spools.read("alternates", bucket)) pairs.add(from * cursor.idCount + to);
  for (const pair of pairs) {
    const [from, to] = [Math.floor(pair / cursor.idCount), pair % cursor.idCount];
    const isSilent = !pairs.has(to * cursor.idCount + from) && !has(flags, to, FLAG.partlyKnown);
    if (isSilent) addNote(spools, from, "silentAlternate", to);
  }
  return bucket + 1;
};
