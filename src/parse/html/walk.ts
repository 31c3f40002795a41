// htmlparser2's tokenizer says where each tag, attribute and piece of text lies, and this makes elements of them. Its
// own parser would too, at a far higher cost, and with no bound on its work.
import { decodeHTML, decodeHTMLAttribute } from "entities/decode";
import type { Tokenizer, TokenizerCallbacks } from "htmlparser2";
import { ATTRIBUTE_NAMES, type Attributes } from "./attributes";
import type { Namespace } from "./nesting";
import { keepShapes } from "./shapes";
import { TAGS, type Tag, tagOf } from "./tags";
import { SkippingTokenizer } from "./tokenizer";

const NO_ATTRIBUTES: Attributes = {};
const NO_TAG = tagOf("");
const IMG = tagOf("img");
// A tag can have megabytes of attributes.
const MAX_ATTRIBUTES = 200;

// An end tag may be sought among all the open elements, so the work is the sum of the tags' depths.
// A real page of 5 MB comes to about 2 million.
const MAX_WORK = 20_000_000;

export interface Visitor {
  /** `isPlain` if the tag and all its attributes are. */
  open(tag: Tag, attributes: Attributes, isPlain: boolean): void;
  text(text: string): void;
  close(tag: Tag, isImplied: boolean): void;
  /** The visitor has all that it can hold. */
  readonly isFull: boolean;
}

export interface Walk {
  isComplete: boolean;
  /** Elements, attributes, comments and pieces of text: what a DOM of the page would hold. */
  nodeCount: number;
  /** The elements that were still open at the end, innermost first. */
  leftOpen: string[];
  /** Which of `head`, `body` and `html` had an end tag. */
  closedParts: Set<string>;
}

interface OpenElement {
  tag: Tag;
  /** That of its content. */
  namespace: Namespace;
  depth: number;
  outer: OpenElement | undefined;
}

const DOCUMENT: OpenElement = { tag: NO_TAG, namespace: "html", depth: 0, outer: undefined };

class Walker implements TokenizerCallbacks {
  readonly walk: Walk = { isComplete: true, nodeCount: 0, leftOpen: [], closedParts: new Set() };
  readonly tokenizer: Tokenizer;
  private innermost = DOCUMENT;
  private work = 0;
  private nextAmpersand = -1;
  /** The start tag that is being read. */
  private tag = NO_TAG;
  private isPlain = false;
  private attributes = NO_ATTRIBUTES;
  private attributeCount = 0;
  private attributeName = "";
  private attributeValue = "";

  constructor(
    private readonly source: string,
    private readonly visitor: Visitor,
    private readonly isXhtml: boolean,
  ) {
    // A tokenizer that need not look for entities runs through text and values much faster.
    this.tokenizer = new SkippingTokenizer({ decodeEntities: false, recognizeSelfClosing: isXhtml }, this);
  }

  isInForeignContext(): boolean {
    return this.innermost.namespace !== "html";
  }

  onopentagname(start: number, end: number): void {
    this.tag = this.tagAt(start, end);
    this.isPlain = this.tag.isPlain;
    this.attributes = NO_ATTRIBUTES;
    this.attributeCount = 0;
  }

  onattribname(start: number, end: number): void {
    const { name, isPlain } = ATTRIBUTE_NAMES.at(this.source, start, end);
    this.attributeName = name;
    this.isPlain &&= isPlain;
  }

  onattribdata(start: number, end: number): void {
    const value = this.source.slice(start, end);
    this.attributeValue = this.hasAmpersand(start, end) ? decodeHTMLAttribute(value) : value;
  }

  onattribend(): void {
    const { attributeName: name, attributeValue: value } = this;
    this.attributeValue = "";
    this.walk.nodeCount++;
    if (this.attributeCount++ === 0) this.attributes = {};
    if (this.attributeCount > MAX_ATTRIBUTES) return;
    // These two are the commonest, and V8 sets a property faster by a name that it can see.
    if (name === "class") this.attributes.class ??= value;
    else if (name === "href") this.attributes.href ??= value;
    else this.attributes[name] ??= value;
  }

  onopentagend(): void {
    this.endStartTag(false);
  }

  onselfclosingtag(): void {
    this.endStartTag(true);
  }

  onclosetag(start: number, end: number): void {
    const tag = this.tagAt(start, end);
    const { name } = tag;
    const element = this.findOpen(name);
    if (element) {
      while (this.innermost !== element) this.close(true);
      this.close(false);
      if (name === "head" || name === "body" || name === "html") this.walk.closedParts.add(name);
    } else if (name === "p" || name === "br") {
      // A stray end tag of these two makes an empty element.
      this.open(tag, NO_ATTRIBUTES, true);
      this.close(false);
    }
    this.charge();
  }

  ontext(start: number, end: number): void {
    const text = this.source.slice(start, end);
    if (!this.hasAmpersand(start, end) || this.isInRawText()) {
      this.show(text);
      return;
    }
    // An entity at a time, since a million of them decoded at once would take many times the page's size.
    for (let from = 0, to = 0; to >= 0; from = to) {
      to = text.indexOf("&", from + 1);
      this.show(decodeHTML(to < 0 ? text.slice(from) : text.slice(from, to)));
    }
  }

  oncdata(start: number, end: number, markChars: number): void {
    if (this.isInForeignContext()) this.show(this.source.slice(start, end - markChars));
    else this.oncomment();
  }

  oncomment(): void {
    this.walk.nodeCount++;
  }

  ondeclaration(): void {}
  onprocessinginstruction(): void {}
  onattribentity(): void {}
  ontextentity(): void {}

  onend(): void {
    // The visitor never hears of a start tag that the page broke off in.
    if (this.tag !== NO_TAG) this.walk.leftOpen.push(this.tag.name);
    while (this.innermost !== DOCUMENT) {
      this.walk.leftOpen.push(this.innermost.tag.name);
      this.close(true);
    }
  }

  /** Asked in the order of the source, which is so searched only once. */
  private hasAmpersand(start: number, end: number): boolean {
    if (this.nextAmpersand < start) {
      const found = this.source.indexOf("&", start);
      this.nextAmpersand = found < 0 ? this.source.length : found;
    }
    return this.nextAmpersand < end;
  }

  private isInRawText(): boolean {
    return this.innermost.tag.isRaw && !this.isInForeignContext();
  }

  private show(text: string): void {
    this.walk.nodeCount++;
    this.visitor.text(text);
  }

  private tagAt(start: number, end: number): Tag {
    const tag = TAGS.at(this.source, start, end);
    return tag.name === "image" && !this.isInForeignContext() ? IMG : tag;
  }

  private findOpen(name: string): OpenElement | undefined {
    let element: OpenElement | undefined = this.innermost;
    while (element && element.tag.name !== name) element = element.outer;
    return element;
  }

  private endStartTag(isSelfClosing: boolean): void {
    const { tag } = this;
    this.tag = NO_TAG;
    // A form inside a form is no element.
    if (tag.name !== "form" || !this.findOpen("form")) {
      const { isVoid, ends } = tag;
      while (ends.length > 0 && ends.includes(this.innermost.tag.name)) this.close(true);
      this.open(tag, this.attributes, this.isPlain);
      if (isVoid || (isSelfClosing && (this.isXhtml || this.isInForeignContext()))) this.close(true);
    }
    this.charge();
  }

  private open(tag: Tag, attributes: Attributes, isPlain: boolean): void {
    const outer = this.innermost;
    this.innermost = { tag, namespace: tag.holds ?? outer.namespace, depth: outer.depth + 1, outer };
    this.walk.nodeCount++;
    this.visitor.open(tag, attributes, isPlain);
  }

  private close(isImplied: boolean): void {
    const { tag, outer = DOCUMENT } = this.innermost;
    this.innermost = outer;
    this.visitor.close(tag, isImplied);
  }

  private charge(): void {
    this.work += this.innermost.depth;
    if (this.work <= MAX_WORK && !this.visitor.isFull) return;
    this.walk.isComplete = false;
    this.tokenizer.pause();
  }
}

/** Shows the visitor each element and piece of text, with names in lower case and entities decoded. */
export function walk(source: string, visitor: Visitor, isXhtml: boolean): Walk {
  TAGS.makeRoom();
  ATTRIBUTE_NAMES.makeRoom();
  const walker = new Walker(source, visitor, isXhtml);
  walker.tokenizer.write(source);
  walker.tokenizer.end();
  keepShapes(walker, source);
  return walker.walk;
}
