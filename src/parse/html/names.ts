// A page repeats a few dozen names of elements and attributes thousands of times. A tree of their characters finds what
// is known of each without cutting it out of the source.

const ASCII = 128;
const MAX_BRANCHES = 2000;
const KEPT_NAME = /^[!-~]{1,32}$/;

class Branch<Entry> {
  readonly next: (Branch<Entry> | undefined)[] = new Array(ASCII).fill(undefined);
  entry: Entry | undefined;
}

/** V8 has one copy of each property name. Unlike a substring, that copy does not keep the page alive. */
const intern = (text: string) => Object.keys({ [text]: true })[0] ?? text;

export class NameTable<Entry> {
  private root = new Branch<Entry>();
  private branches = 0;

  /** `describe` is given a name in lower case. */
  constructor(private readonly describe: (name: string) => Entry) {}

  /** The same as `describe(source.slice(start, end).toLowerCase())`. */
  at(source: string, start: number, end: number): Entry {
    let branch: Branch<Entry> | undefined = this.root;
    for (let index = start; branch && index < end; index++) branch = branch.next[source.charCodeAt(index)];
    return branch?.entry ?? this.learn(source.slice(start, end));
  }

  /** Call between pages. Within one, a full table learns no more, or a hostile page could have it built over and over. */
  makeRoom(): void {
    if (this.branches > MAX_BRANCHES) [this.root, this.branches] = [new Branch(), 0];
  }

  private learn(written: string): Entry {
    if (this.branches > MAX_BRANCHES || !KEPT_NAME.test(written)) return this.describe(written.toLowerCase());
    let branch = this.root;
    for (let index = 0; index < written.length; index++) {
      const code = written.charCodeAt(index);
      if (!branch.next[code]) this.branches++;
      branch = branch.next[code] ??= new Branch();
    }
    branch.entry = this.describe(intern(written.toLowerCase()));
    return branch.entry;
  }
}
