import { AnchorSet } from "../page/anchors";
import type { Flaws } from "../page/flaws";
import { type JsonLdFlaw, JsonLdReader } from "../structured/json-ld";
import { type MicrodataFlaw, MicrodataReader } from "../structured/microdata";
import type { Attributes } from "./attributes";
import { type AnchorFlaw, AnchorReader } from "./readers/anchors";
import { ChallengeReader } from "./readers/challenge";
import { ContentReader } from "./readers/content";
import { FileReader, isJavaScript } from "./readers/files";
import { type FormFlaw, FormReader } from "./readers/forms";
import { type ImageFlaw, ImageReader } from "./readers/images";
import { MetadataReader } from "./readers/metadata";
import { Prose } from "./readers/prose";
import { ShellReader } from "./readers/shell";
import { ReferenceList } from "./references";
import {
  NOSCRIPT,
  positionOf,
  regionByLabel,
  regionOf,
  SHADOW,
  StreamedParts,
  SVG,
  TEMPLATE,
  UNSHOWN,
} from "./regions";
import type { Tag } from "./tags";
import type { Visitor } from "./walk";

export type MarkupFlaw = AnchorFlaw | ImageFlaw | FormFlaw | JsonLdFlaw | MicrodataFlaw;

/** The one pass over a page. It keeps track of where it is, and tells each reader what concerns it. */
export class Markup implements Visitor {
  readonly flaws: Flaws<MarkupFlaw> = {};
  readonly references = new ReferenceList();
  readonly ids = new AnchorSet();
  readonly metadata = new MetadataReader(this.references);
  readonly content = new ContentReader();
  readonly prose = new Prose();
  readonly shell = new ShellReader();
  readonly challenge = new ChallengeReader();
  readonly forms = new FormReader(this.references, this.flaws);
  readonly jsonLd = new JsonLdReader(this.flaws);
  readonly microdata = new MicrodataReader(this.flaws);
  private readonly anchors = new AnchorReader(this.references, this.flaws);
  private readonly files = new FileReader(this.references);
  private readonly images = new ImageReader(this.flaws);
  elementCount = 0;
  private region = 0;
  /** The readers have been told of a break between words, and no text has come since. */
  private isAtBreak = false;
  private readonly outerRegions: number[] = [];
  private readonly streamed = new StreamedParts();
  /** The open element whose text is not shown, but is wanted. */
  private unshown: { kind: "javascript" | "json-ld" | "css" | "svg-title"; text: string } | undefined;

  /** The last element of a page that `isCut` may be only half there. */
  constructor(private readonly isCut: boolean) {}

  get isFull(): boolean {
    return this.references.isFull;
  }

  open(tag: Tag, attributes: Attributes, isPlain: boolean): void {
    const { name, isInline } = tag;
    this.elementCount++;
    const outer = this.region;
    const depth = this.outerRegions.push(outer);
    const own = isPlain
      ? tag.region | regionByLabel(name, attributes.class)
      : (this.streamed.regionOf(name, attributes, outer) ?? regionOf(name, attributes));
    const region = outer | own;
    this.region = region;
    if (outer & TEMPLATE) return;

    if (!isInline) this.endWord();
    if (!(region & SHADOW)) this.metadata.open(name, attributes, region, depth);
    if (!((outer | region) & NOSCRIPT || outer & UNSHOWN)) this.shell.open(name, attributes, region, depth);
    if (!(region & (UNSHOWN | NOSCRIPT))) {
      this.content.open(name, region, depth);
      this.prose.open(name, region);
    }
    this.anchors.open(name, attributes, region, depth);
    // Most elements are plain. A reader below that needs one must take it off the lists in tags.ts or attributes.ts.
    if (isPlain) return;

    if (attributes.id) this.ids.add(attributes.id);
    if (name === "a" && attributes.name) this.ids.add(attributes.name);
    this.challenge.open(name, attributes);
    this.files.open(name, attributes, region, this.metadata.isInHead);
    this.images.open(name, attributes, region);
    this.forms.open(name, attributes, region, depth);
    this.microdata.open(name, attributes, depth);
    if (name !== "a" && attributes["aria-label"]) this.nameText(` ${attributes["aria-label"]} `);
    if (name === "img") this.alternativeText(attributes.alt ?? "");
    else if (region & UNSHOWN) this.openUnshown(name, attributes, region);
  }

  text(text: string): void {
    const { region } = this;
    this.metadata.text(text, region);
    if (region & UNSHOWN) {
      if (this.unshown) this.unshown.text += text;
      return;
    }
    this.nameText(text);
    this.microdata.text(text);
    if (region & NOSCRIPT) return;
    this.content.text(text, region);
    this.prose.add(text, region);
    this.shell.text(text, region);
  }

  close({ isInline }: Tag, isImplied: boolean): void {
    if (this.unshown) this.closeUnshown(this.unshown, isImplied);
    const depth = this.outerRegions.length;
    if (!isInline) this.endWord();
    this.region = this.outerRegions.pop() ?? 0;
    this.metadata.close();
    this.content.close(depth);
    this.shell.close(depth);
    this.anchors.close(depth);
    this.forms.close(depth);
    this.microdata.close(depth);
  }

  /** Call once, after the walk. */
  finish(): void {
    this.anchors.finish();
    this.content.endWord();
    this.images.finish(this.content.hasMain);
    this.forms.finish();
    this.microdata.finish(this.ids);
  }

  private openUnshown(name: string, attributes: Attributes, region: number): void {
    if (name === "style") this.unshown = { kind: "css", text: "" };
    else if (name === "title" && region & SVG) this.unshown = { kind: "svg-title", text: "" };
    else if (name !== "script") return;
    else if (/^\s*application\/ld\+json/i.test(attributes.type ?? "")) this.unshown = { kind: "json-ld", text: "" };
    else if (isJavaScript(attributes)) this.unshown = { kind: "javascript", text: "" };
  }

  private closeUnshown({ kind, text }: NonNullable<Markup["unshown"]>, isImplied: boolean): void {
    this.unshown = undefined;
    if (isImplied && this.isCut) return;
    if (kind === "json-ld") this.jsonLd.read(text);
    else if (kind === "svg-title") this.alternativeText(text);
    else if (kind === "css") this.files.addCss(text, "css", this.metadata.isInHead ? "head" : positionOf(this.region));
    else this.challenge.script(text);
  }

  private endWord(): void {
    if (this.isAtBreak) return;
    this.isAtBreak = true;
    this.content.endWord();
    this.prose.endWord();
    this.shell.endWord();
    this.anchors.text(" ");
  }

  /** Text that can name a link or a button. */
  private nameText(text: string): void {
    this.isAtBreak = false;
    this.anchors.text(text);
    this.forms.text(text);
  }

  private alternativeText(text: string): void {
    this.content.alternativeText(text);
    this.nameText(text);
  }
}
