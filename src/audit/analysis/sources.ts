import { edgeTarget } from "../../crawl/packed-links";
import { firstIdOfRow, type SourcesRow } from "../link-sources";
import type { Stage } from "./run";
import { bucketOf } from "./spools";

/** Stores the first pages that point to each URL. The position is a bucket. */
export const storeSources: Stage = async ({ spools, store, cursor }, bucket) => {
  const rows = new Map<number, SourcesRow>();
  for (const [edge, sourceId] of await spools.read("sources", bucket)) {
    const target = edgeTarget(edge);
    const row = rows.get(firstIdOfRow(target)) ?? {};
    rows.set(firstIdOfRow(target), row);
    row[target] ??= {};
    row[target][edge] ??= [];
    row[target][edge].push(sourceId);
  }
  await store.write(
    `INSERT OR REPLACE INTO link_sources (crawl_id, generation, first_id, sources)
     SELECT ?1, ?2, value ->> 0, value ->> 1 FROM json_each(?4) WHERE true`,
    [...rows].map(([firstId, row]) => [firstId, JSON.stringify(row)]),
  );
  if (bucket < bucketOf(cursor.idCount - 1)) return bucket + 1;
  spools.drop("sources");
  return null;
};
