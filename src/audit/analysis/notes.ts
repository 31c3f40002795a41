import { bucketOf, type Spools } from "./spools";

/** Each says how the URL that it is filed under stands to another. */
const NOTE_KINDS = [
  "canonical",
  "linkedFrom",
  "nofollowFrom",
  "embeddedIn",
  "unfitAlternate",
  "silentAlternate",
  "title",
  "description",
  "text",
  "variant",
  "similar",
] as const;

export type NoteKind = (typeof NOTE_KINDS)[number];

/** For each kind, the other URLs by id, with the sum of their counts. */
export type Notes = Partial<Record<NoteKind, Map<number, number>>>;

export function addNote(spools: Spools, id: number, kind: NoteKind, otherId: number, count = 1): void {
  spools.add("notes", bucketOf(id), [id, NOTE_KINDS.indexOf(kind), otherId, count]);
}

export async function readNotes(spools: Spools, bucket: number): Promise<Map<number, Notes>> {
  const byId = new Map<number, Notes>();
  for (const [id, index, otherId, count] of await spools.read("notes", bucket)) {
    const kind = NOTE_KINDS[index] as NoteKind;
    const notes = byId.get(id) ?? {};
    byId.set(id, notes);
    notes[kind] ??= new Map();
    notes[kind].set(otherId, (notes[kind].get(otherId) ?? 0) + count);
  }
  return byId;
}
