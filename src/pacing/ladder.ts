/** The rates that carry a pause, in requests a second. */
export const RUNGS = [2, 1, 0.5] as const;

export const LAST_RUNG = 0.5;

export interface Ladder {
  ceiling: number;
  rungsUsed: number[];
  hasStepped: boolean;
}

export const freshLadder = (rate: number): Ladder => ({ ceiling: rate, rungsUsed: [], hasStepped: false });

/** Halves the ceiling, or stops at the next rung if half would pass it. Null at or below the last rung. */
export function stepDown(ladder: Ladder, pausesMs: number[]): { ladder: Ladder; pauseMs: number } | null {
  const index = RUNGS.findIndex((rung) => rung < ladder.ceiling);
  const rung = RUNGS[index];
  if (rung === undefined) return null;
  const ceiling = Math.max(ladder.ceiling / 2, rung);
  const pauses = ceiling === rung && !ladder.rungsUsed.includes(rung);
  return {
    ladder: { ceiling, rungsUsed: pauses ? [...ladder.rungsUsed, rung] : ladder.rungsUsed, hasStepped: true },
    pauseMs: pauses ? (pausesMs[index] ?? 0) : 0,
  };
}

export const lowerTo = (ladder: Ladder, rate: number): Ladder => ({
  ...ladder,
  ceiling: Math.min(ladder.ceiling, rate),
});
