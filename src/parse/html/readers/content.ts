import { hashText } from "../../hash";
import { quote } from "../../text";
import { Caption } from "../caption";
import { DIALOG, HEADING, isMainText, MAIN, NO_SNIPPET, positionOf, SHADOW } from "../regions";
import { Words } from "../words";
import { MAX_CHALLENGE_WORDS } from "./challenge";

export interface ContentFacts {
  /** The first that has text, or null. */
  h1: string | null;
  /** Given only if that one is in a dialog: the first that is not, or null. */
  h1BehindDialog?: string | null;
  /** Given only when there are two or more. */
  h1Count?: number;
  /** These four describe the main text. */
  wordCount: number;
  textHash: string;
  /** Of the headers and footers of its articles, on a page without `<main>` that says next to nothing else. */
  teaserHash?: number;
  /** From 100 words up. Read it with `sketch.ts`. */
  sketch?: string;
  /** How many of the words are under `data-nosnippet`. */
  noSnippetWords?: number;
  /** The first jump in the main text's headings. */
  skippedHeading?: { from: number; to: number; text: string };
  /** Some text is in a declarative shadow root, which format 1 did not read. */
  hasShadowDom?: true;
}

const MAX_HEADING_CHARS = 300;
const MIN_SKETCH_WORDS = 100;
const MAX_TEASER_PAGE_WORDS = 20;
const MAX_TEASER_CHARS = 2000;
const HEADING_LEVELS = new Map([1, 2, 3, 4, 5, 6].map((level) => [`h${level}`, level]));

/** Reads what a visitor sees: the text and its headings. */
export class ContentReader {
  /** The whole body's words, counted only as far as it takes to tell a page from a stub. */
  readonly bodyWords = new Words(MAX_CHALLENGE_WORDS);
  hasMain = false;
  private mainWords = new Words();
  private noSnippetWords = 0;
  private teasers = "";
  private hasShadowDom = false;
  private heading: { level: number; isMain: boolean; isInDialog: boolean; caption: Caption } | undefined;
  private lastLevel = 0;
  private skippedHeading: ContentFacts["skippedHeading"];
  private h1: string | null = null;
  private h1OutsideDialog: string | null = null;
  private h1Count = 0;

  open(name: string, region: number, depth: number): void {
    if (region & MAIN && !this.hasMain) this.startMain();
    const level = region & HEADING && HEADING_LEVELS.get(name);
    if (!level) return;
    this.endHeading();
    const isInDialog = (region & DIALOG) !== 0;
    this.heading = { level, isMain: isMainText(region, this.hasMain), isInDialog, caption: new Caption(depth) };
  }

  text(text: string, region: number): void {
    this.hasShadowDom ||= (region & SHADOW) !== 0;
    this.bodyWords.add(text);
    this.heading?.caption.add(text);
    if (!isMainText(region, this.hasMain)) {
      const isTeaser = !this.hasMain && this.teasers.length < MAX_TEASER_CHARS && positionOf(region) === "content";
      if (isTeaser) this.teasers += text.trim();
      return;
    }
    const before = this.mainWords.count;
    this.mainWords.add(text);
    if (region & NO_SNIPPET)
      this.noSnippetWords += this.mainWords.count - before + (/\S$/.test(text.slice(-1)) ? 1 : 0);
  }

  /** Text that stands for a picture. It can name a heading, but is not part of the main text. */
  alternativeText(text: string): void {
    this.heading?.caption.add(text);
  }

  endWord(): void {
    this.bodyWords.endWord();
    this.mainWords.endWord();
    this.heading?.caption.add(" ");
  }

  close(depth: number): void {
    if (this.heading?.caption.depth === depth) this.endHeading();
  }

  finish(): ContentFacts {
    this.endWord();
    this.endHeading();
    const { count, hash, sketch } = this.mainWords;
    return {
      h1: this.h1,
      h1BehindDialog: this.h1OutsideDialog === this.h1 ? undefined : this.h1OutsideDialog,
      h1Count: this.h1Count > 1 ? this.h1Count : undefined,
      wordCount: count,
      textHash: hash,
      teaserHash: this.teasers && !this.hasMain && count < MAX_TEASER_PAGE_WORDS ? hashText(this.teasers) : undefined,
      sketch: count >= MIN_SKETCH_WORDS ? sketch.toString() : undefined,
      skippedHeading: this.skippedHeading,
      noSnippetWords: Math.min(this.noSnippetWords, count) || undefined,
      hasShadowDom: this.hasShadowDom || undefined,
    };
  }

  /** What passed for the main text until now was not. */
  private startMain(): void {
    this.hasMain = true;
    this.mainWords = new Words();
    this.noSnippetWords = 0;
    this.lastLevel = 0;
    this.skippedHeading = undefined;
  }

  private endHeading(): void {
    if (!this.heading) return;
    const { level, isMain, isInDialog, caption } = this.heading;
    this.heading = undefined;
    const text = level === 1 && caption.read(MAX_HEADING_CHARS);
    if (text) {
      this.h1 ??= text;
      if (!isInDialog) this.h1OutsideDialog ??= text;
      this.h1Count++;
    }
    if (!isMain) return;
    if (this.lastLevel > 0 && level > this.lastLevel + 1) {
      this.skippedHeading ??= { from: this.lastLevel, to: level, text: quote(caption.read(MAX_HEADING_CHARS)) };
    }
    this.lastLevel = level;
  }
}
