import { createHash } from "node:crypto";

/** Random choices that are the same for the same name. */
export class Chance {
  #state;

  constructor(name) {
    this.#state = createHash("sha256").update(name).digest().readUInt32LE() || 1;
  }

  /** From 0 up to 1, by Marsaglia's xorshift. */
  fraction() {
    this.#state ^= this.#state << 13;
    this.#state ^= this.#state >>> 17;
    this.#state ^= this.#state << 5;
    return (this.#state >>> 0) / 2 ** 32;
  }

  happens(probability) {
    return this.fraction() < probability;
  }

  /** A whole number, both ends included. */
  between(least, most) {
    return least + Math.floor(this.fraction() * (most - least + 1));
  }

  pick(choices) {
    return choices[this.between(0, choices.length - 1)];
  }
}
