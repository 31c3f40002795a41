import { Tokenizer } from "htmlparser2";

interface Position {
  buffer: string;
  index: number;
}

/**
 * htmlparser2's tokenizer, for a source that is written in one piece. It skips to the end of a text, a value or a script
 * with `indexOf`, where the library's own private method goes a character at a time. The tokens are the same.
 */
export class SkippingTokenizer extends Tokenizer {}

Object.assign(SkippingTokenizer.prototype, {
  fastForwardTo(this: Position, code: number): boolean {
    const found = this.buffer.indexOf(String.fromCharCode(code), this.index + 1);
    this.index = found < 0 ? this.buffer.length - 1 : found;
    return found >= 0;
  },
});
