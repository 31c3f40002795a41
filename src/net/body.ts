import { sumBy } from "../platform/collections";

/** How reading stopped. `broken` is a timeout or a dropped connection, and comes with `error`. */
export type BodyEnding = "complete" | "too_large" | "broken";

interface Reader {
  read(): Promise<{ value?: Uint8Array | undefined }>;
  cancel(): Promise<void>;
}

const BLOCK_BYTES = 64 * 1024;

/** workerd's own reader gives 4 KB at a time, and each read is a trip through its event loop. */
function blockReader(stream: ReadableStream<Uint8Array>, maxBytes: number): Reader {
  const reader = stream.getReader({ mode: "byob" });
  // One byte more than is wanted shows that a body is too large.
  let wanted = maxBytes + 1;
  let hasEnded = false;
  return {
    async read() {
      // A short block is the last. The read after it only tells whether the body ended or broke off, so it needs no room.
      const room = hasEnded ? 1 : Math.min(BLOCK_BYTES, wanted);
      const { value } = await reader.readAtLeast(room, new Uint8Array(room));
      if (!value?.length) return {};
      wanted -= value.length;
      hasEnded = value.length < room;
      return { value };
    },
    cancel: () => reader.cancel(),
  };
}

/** A response body that is read within a size limit, and never throws. Call one of its methods, once. */
export class BoundedBody {
  ending: BodyEnding = "complete";
  error: string | null = null;
  /** Bytes handed over so far, after the runtime has undone any Content-Encoding. */
  size = 0;

  constructor(
    private readonly stream: ReadableStream<Uint8Array> | null,
    private readonly describe: (error: unknown) => string,
    private readonly close: () => void,
  ) {}

  /** Each piece as it comes. */
  chunks(maxBytes: number): AsyncGenerator<Uint8Array> {
    return this.readFrom(this.stream?.getReader(), maxBytes);
  }

  /** Far fewer pieces, which is faster. But a body that breaks off loses all that came after the last whole block. */
  blocks(maxBytes: number): AsyncGenerator<Uint8Array> {
    return this.readFrom(this.stream && blockReader(this.stream, maxBytes), maxBytes);
  }

  async bytes(maxBytes: number): Promise<Uint8Array> {
    const chunks: Uint8Array[] = [];
    for await (const chunk of this.chunks(maxBytes)) chunks.push(chunk);
    return joinChunks(chunks);
  }

  drop(): void {
    this.stream?.cancel().catch(() => {});
    this.close();
  }

  private async *readFrom(reader: Reader | null | undefined, maxBytes: number): AsyncGenerator<Uint8Array> {
    try {
      while (reader && this.ending === "complete") {
        const { value } = await reader.read().catch((error: unknown) => this.break(error));
        if (!value) break;
        const chunk = value.subarray(0, maxBytes - this.size);
        if (chunk.length < value.length) this.ending = "too_large";
        this.size += chunk.length;
        yield chunk;
      }
    } finally {
      reader?.cancel().catch(() => {});
      this.close();
    }
  }

  private break(error: unknown): { value?: undefined } {
    this.ending = "broken";
    this.error = this.describe(error);
    return {};
  }
}

export function joinChunks(chunks: Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(sumBy(chunks, (chunk) => chunk.length));
  let offset = 0;
  for (const chunk of chunks) {
    whole.set(chunk, offset);
    offset += chunk.length;
  }
  return whole;
}
