import { IS_CURRENT, type StepStore } from "./store";

/** Named pieces of text that one step leaves for later ones. What a step writes counts only once it has committed. */
export class Scratch {
  constructor(private readonly store: StepStore) {}

  async read(name: string, firstPart = 0, lastPart = Number.MAX_SAFE_INTEGER): Promise<string[]> {
    const { generation, step } = this.store.key;
    if (step === 0) return [];
    const rows = await this.store.read<{ data: string }>(
      `SELECT data FROM analysis_scratch
       WHERE crawl_id = ?1 AND generation = ?2 AND name = ?3 AND step < ?4 AND part BETWEEN ?5 AND ?6
       ORDER BY step, part`,
      ...[generation, name, step, firstPart, lastPart],
    );
    return rows.map(({ data }) => data);
  }

  write(rows: [name: string, part: number, data: string][]): Promise<void> {
    return this.store.write(
      `INSERT OR REPLACE INTO analysis_scratch (crawl_id, generation, name, step, part, data)
       SELECT ?1, ?2, value ->> 0, ?3, value ->> 1, value ->> 2 FROM json_each(?4) WHERE true`,
      rows,
    );
  }

  /** Drops what earlier steps wrote under these names. It belongs in the transaction that commits the step. */
  supersede(names: string[]): D1PreparedStatement {
    return this.store.statement(
      `DELETE FROM analysis_scratch
       WHERE crawl_id = ?1 AND generation = ?2 AND name IN (SELECT value FROM json_each(?4)) AND step < ?3
         AND ${IS_CURRENT}`,
      JSON.stringify(names),
    );
  }
}
