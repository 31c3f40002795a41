// A one-permutation MinHash of a text's five-word runs. Each run's hash falls in one of 256 bins, and a bin
// keeps six bits of the least that it saw: two texts agree in a bin about as often as they share a run.
import { DIGITS, hashText } from "../hash";

const BINS = 256;
const UNFILLED = 1 << 24;
const EMPTY_BIN = ".";
const CHANCE_OF_AGREEING = 1 / DIGITS.length;

// Texts that share 90% of their runs meet in some band 99.5% of the time, and long ones that share half, 0.5%.
// A short text leaves bins empty, and so meets more often.
const BANDS = 16;
const BINS_PER_BAND = 12;
const EMPTY_BAND = EMPTY_BIN.repeat(BINS_PER_BAND);

const EMPTY_BINS = Array.from({ length: BINS }, () => UNFILLED);

export class SketchBuilder {
  private readonly least = EMPTY_BINS.slice();

  add(runHash: number): void {
    const bin = runHash >>> 24;
    const rest = runHash & (UNFILLED - 1);
    if (rest < (this.least[bin] ?? 0)) this.least[bin] = rest;
  }

  toString(): string {
    const codes = this.least.map((rest) =>
      rest === UNFILLED ? EMPTY_BIN.charCodeAt(0) : DIGITS.charCodeAt(rest & 63),
    );
    return String.fromCharCode(...codes);
  }
}

/** Up to 16 unsigned 32-bit keys. Only texts that share a key need to be compared. */
export function sketchBands(sketch: string): number[] {
  const keys: number[] = [];
  for (let band = 0; band < BANDS; band++) {
    const bins = sketch.slice(band * BINS_PER_BAND, (band + 1) * BINS_PER_BAND);
    if (bins !== EMPTY_BAND) keys.push(hashText(`${band}:${bins}`));
  }
  return keys;
}

/** The Jaccard similarity of two texts' runs, from 0 to 1. Near 0.9 its standard error is at most 0.02. */
export function estimateSimilarity(one: string, other: string): number {
  let filled = 0;
  let agreeing = 0;
  for (let bin = 0; bin < BINS; bin++) {
    if (one[bin] === EMPTY_BIN && other[bin] === EMPTY_BIN) continue;
    filled++;
    if (one[bin] === other[bin]) agreeing++;
  }
  return filled && Math.max(0, (agreeing / filled - CHANCE_OF_AGREEING) / (1 - CHANCE_OF_AGREEING));
}
