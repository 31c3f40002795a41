// V8 forgets the shape of a class's objects when it collects the last of them, and drops all code that was compiled for
// that shape. Between two pages no reader is alive, so each full collection would have the whole reader compiled anew.

// A reader holds its page, and all that was gathered from it.
const MAX_KEPT_CHARS = 500_000;

const kept = new Map<unknown, object>();

/** Keeps `reader`, and so all the readers that it holds, alive until the next of its class. */
export function keepShapes(reader: object, source: string): void {
  if (source.length <= MAX_KEPT_CHARS) kept.set(reader.constructor, reader);
}
