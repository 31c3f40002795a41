// A column holds one number for each URL id. A step loads only those that it asks for, and saves only those it edits.

import { sumBy } from "../../../platform/collections";
import { perStep, type Run } from "../run";

declare global {
  // workerd has both; TypeScript 5.9 describes neither.
  interface Uint8Array {
    toBase64(): string;
    setFromBase64(text: string): void;
  }
}

type Numbers = Uint8Array | Uint16Array | Uint32Array | Float32Array;

const PART_BYTES = 192 * 1024;

const openColumns = perStep(() => new Map<string, { values: Numbers; isEdited: boolean }>());

/** Declares a column, which starts as zeros. No two may have one name. */
export function column<Values extends Numbers>(name: string, Type: new (length: number) => Values) {
  async function load(run: Run): Promise<Values> {
    const values = new Type(run.cursor.idCount);
    const bytes = new Uint8Array(values.buffer);
    for await (const { part, data } of run.scratch.read(name)) bytes.subarray(part * PART_BYTES).setFromBase64(data);
    return values;
  }

  async function open(run: Run, isEdited: boolean): Promise<Values> {
    const opened = openColumns(run).get(name) ?? { values: await load(run), isEdited };
    opened.isEdited ||= isEdited;
    openColumns(run).set(name, opened);
    return opened.values as Values;
  }

  return { read: (run: Run) => open(run, false), edit: (run: Run) => open(run, true) };
}

export const columnBytes = (run: Run) => sumBy([...openColumns(run).values()], ({ values }) => values.byteLength);

/** Returns the statements that drop the copies which these replace, for the transaction that ends the step. */
export async function saveColumns(run: Run): Promise<D1PreparedStatement[]> {
  const edited = [...openColumns(run)].filter(([, { isEdited }]) => isEdited);
  for (const [name, { values }] of edited) {
    const bytes = new Uint8Array(values.buffer);
    for (let part = 0; part * PART_BYTES < bytes.length; part++) {
      const slice = bytes.subarray(part * PART_BYTES, (part + 1) * PART_BYTES);
      if (slice.some(Boolean)) await run.scratch.write([[name, part, slice.toBase64()]]);
    }
  }
  return edited.map(([name]) => run.scratch.supersede(name));
}

/** Frees the memory at once. Left to the collector, it would lie beside the next step's columns, which may be 50 MB. */
export function closeColumns(run: Run): void {
  for (const { values } of openColumns(run).values()) (values.buffer as ArrayBuffer).transfer(0);
}
