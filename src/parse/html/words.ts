import { HASH_START, hashStep, scramble } from "../hash";
import { SketchBuilder } from "../page/sketch";
import { isWide } from "../text";

// Thai, Lao, Burmese and Khmer put no spaces between words, so their words are estimated by length.
const LETTERS_PER_UNSPACED_WORD = 5;
const isUnspaced = (code: number) =>
  (code >= 0xe00 && code <= 0xeff) || (code >= 0x1000 && code <= 0x109f) || (code >= 0x1780 && code <= 0x17ff);

const isSpace = (code: number) =>
  code === 0xa0 || (code >= 0x2000 && code <= 0x200b) || code === 0x202f || code === 0x3000 || code === 0xfeff;
const isSymbol = (code: number) => code < 0xc0 || (code >= 0x2000 && code <= 0x2bff);
const isAsciiWordCharacter = (code: number) => ((code | 32) >= 97 && (code | 32) <= 122) || (code >= 48 && code <= 57);

const END = -1;

const rotate = (hash: number, bits: number) => (hash << bits) | (hash >>> (32 - bits));
const toHex = (hash: number) => (hash >>> 0).toString(16).padStart(8, "0");

/** Counts, hashes and sketches text as it streams by, without making a string of any word. */
export class Words {
  count = 0;
  readonly sketch = new SketchBuilder();
  private word = HASH_START;
  /** A lone "|" or "»" is part of the text, but is not a word. */
  private hasLetter = false;
  private unspacedLetters = 0;
  private hashLow = 0;
  private hashHigh = 0;
  /** The four words before this one. */
  private back1 = 0;
  private back2 = 0;
  private back3 = 0;
  private back4 = 0;

  /** Text past the first `maxCount` words is not read. */
  constructor(private readonly maxCount = 2 ** 29) {}

  get isFull(): boolean {
    return this.count >= this.maxCount;
  }

  /** A word may go on in the next piece. */
  add(text: string): void {
    for (let index = 0; index < text.length && !this.isFull; index++) {
      // Most text is runs of visible ASCII. The `| 0` has V8 keep the hash as an integer all through a run.
      let word = this.word | 0;
      let { hasLetter } = this;
      let code = text.charCodeAt(index);
      while (code > 32 && code < 128) {
        word = hashStep(word, code);
        hasLetter ||= isAsciiWordCharacter(code);
        code = ++index < text.length ? text.charCodeAt(index) : END;
      }
      this.word = word;
      this.hasLetter = hasLetter;
      if (code >= 128) this.addBeyondAscii(code);
      else if (code !== END) this.endWord();
    }
  }

  endWord(): void {
    if (this.word === HASH_START) return;
    const word = scramble(this.word);
    this.hashLow = hashStep(rotate(this.hashLow, 13), word);
    this.hashHigh = (Math.imul(this.hashHigh, 0x9e3779b1) + word) | 0;
    if (this.hasLetter) this.countWord(word);
    this.word = HASH_START;
    this.hasLetter = false;
    this.unspacedLetters = 0;
  }

  /** The same for texts that differ only in white space and markup. */
  get hash(): string {
    return toHex(this.hashHigh) + toHex(this.hashLow);
  }

  private addBeyondAscii(code: number): void {
    const standsAlone = isWide(code);
    if (standsAlone || isSpace(code)) this.endWord();
    if (isSpace(code)) return;
    this.word = hashStep(this.word, code);
    this.hasLetter ||= !isSymbol(code);
    if (standsAlone || (isUnspaced(code) && ++this.unspacedLetters === LETTERS_PER_UNSPACED_WORD)) this.endWord();
  }

  private countWord(word: number): void {
    const { back1, back2, back3, back4 } = this;
    if (++this.count >= 5) {
      this.sketch.add(scramble(word ^ rotate(back1, 5) ^ rotate(back2, 11) ^ rotate(back3, 19) ^ rotate(back4, 27)));
    }
    this.back4 = back3;
    this.back3 = back2;
    this.back2 = back1;
    this.back1 = word;
  }
}

export function countWords(text: string): number {
  const words = new Words();
  words.add(text);
  words.endWord();
  return words.count;
}
