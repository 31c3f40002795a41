// What the analysis writes for users to read. A row is billed only if it differs from what an earlier analysis left.
import { wideRows } from "../../platform/d1";
import type { MeasuresBlock } from "../measures";
import type { StepResults } from "./step-results";

export type PackedFinding = [
  rule: string,
  url: string,
  urlId: number | null,
  message: string,
  certain: number,
  sources: number | null,
  detail: string | null,
];

export type FindingKey = [rule: string, url: string];

const COLUMNS = "rule, url, url_id, message, certain, sources, detail";

/** The next of the findings that are stored, in the order of their keys. */
export async function readFindingRows(results: StepResults, generation: number, after: FindingKey) {
  const { rows, hasMore } = await results.some<{ finding: string }>(
    {
      columns: `json_array(${COLUMNS}) AS finding`,
      from: "findings WHERE crawl_id = ?1 AND generation = ?2 AND (rule, url) > (?3, ?4) ORDER BY rule, url",
      large: ["url", "message", "detail"],
      limit: 5000,
    },
    ...[generation, ...after],
  );
  return { rows: rows.map(({ finding }): PackedFinding => JSON.parse(finding)), hasMore };
}

export const writeFindings = (results: StepResults, generation: number, rows: PackedFinding[]) =>
  results.queue(
    `INSERT OR REPLACE INTO findings (crawl_id, generation, ${COLUMNS})
     SELECT ?1, ?3, value ->> 0, value ->> 1, value ->> 2, value ->> 3, value ->> 4, value ->> 5, value ->> 6
     FROM ${wideRows("?2")}`,
    rows,
    generation,
  );

export const deleteFindings = (results: StepResults, generation: number, keys: FindingKey[]) =>
  results.queue(
    `DELETE FROM findings WHERE (crawl_id, generation, rule, url) IN (
       SELECT ?1, ?3, value ->> 0, value ->> 1 FROM json_each(?2))`,
    keys,
    generation,
  );

export const writeMeasures = (results: StepResults, blocks: MeasuresBlock[]) =>
  results.queue(
    `INSERT INTO url_measures (crawl_id, first_id, measures) SELECT ?1, value ->> 0, value -> 1 FROM json_each(?2) WHERE true
     ON CONFLICT DO UPDATE SET measures = excluded.measures WHERE measures != excluded.measures`,
    blocks,
  );
