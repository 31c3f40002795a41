import type { Scratch } from "./scratch";

declare global {
  // workerd has both; TypeScript 5.9 describes neither.
  interface Uint8Array {
    toBase64(): string;
    setFromBase64(text: string): void;
  }
}

const TYPES = {
  /** See flags.ts. */
  flags: Uint32Array,
  /** Where a redirect or a meta refresh leads. */
  forward: Uint32Array,
  /** The length of the page's packed edges, by which reads are bounded. */
  edgeChars: Uint32Array,
  /** How many other pages link to the URL, do so with nofollow, and embed it. */
  inlinks: Uint32Array,
  nofollows: Uint32Array,
  embeds: Uint32Array,
  sourcesKept: Uint8Array,
  /** Clicks from the start, plus one; zero where no path is known. */
  level: Uint32Array,
  queue: Uint32Array,
  /** See page-rank.ts. */
  rank: Float32Array,
  received: Float32Array,
};

type Name = keyof typeof TYPES;
type Column<Which extends Name> = InstanceType<(typeof TYPES)[Which]>;

const PART_BYTES = 192 * 1024;
const PARTS_PER_READ = 12;

/** One number for each URL id. A step loads only the columns that it asks for, and saves only those that it edits. */
export class Columns {
  private readonly loaded = new Map<Name, Column<Name>>();
  private readonly edited = new Set<Name>();

  constructor(
    private readonly scratch: Scratch,
    private readonly length: number,
  ) {}

  get bytes(): number {
    return [...this.loaded.values()].reduce((sum, column) => sum + column.byteLength, 0);
  }

  async read<Which extends Name>(name: Which): Promise<Column<Which>> {
    const column = this.loaded.get(name) ?? (await this.load(name));
    this.loaded.set(name, column);
    return column as Column<Which>;
  }

  edit<Which extends Name>(name: Which): Promise<Column<Which>> {
    this.edited.add(name);
    return this.read(name);
  }

  /** Returns the statement that drops the copies which this one replaces. */
  async save(): Promise<D1PreparedStatement> {
    for (const name of this.edited) {
      const bytes = new Uint8Array((await this.read(name)).buffer);
      for (let part = 0; part * PART_BYTES < bytes.length; part++) {
        await this.scratch.write([[name, part, bytes.subarray(part * PART_BYTES, (part + 1) * PART_BYTES).toBase64()]]);
      }
    }
    return this.scratch.supersede([...this.edited]);
  }

  private async load(name: Name): Promise<Column<Name>> {
    const column = new TYPES[name](this.length);
    const bytes = new Uint8Array(column.buffer);
    for (let first = 0; first * PART_BYTES < bytes.length; first += PARTS_PER_READ) {
      const parts = await this.scratch.read(name, first, first + PARTS_PER_READ - 1);
      for (const [index, part] of parts.entries()) bytes.subarray((first + index) * PART_BYTES).setFromBase64(part);
    }
    return column;
  }
}
