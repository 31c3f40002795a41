// The layout of the `link_sources` table. A row for each link, or even each target, would be billed as such.

export const MAX_SOURCES = 100;
const TARGETS_PER_ROW = 128;

/** By the target's id, then by the edge that leads to it: the ids of the pages that hold that edge. */
export type SourcesRow = Record<number, Record<number, number[]>>;

export const firstIdOfRow = (targetId: number) => targetId - (targetId % TARGETS_PER_ROW);
