import type { RobotsTag } from "../../page/directives";
import { QUALIFIERS, type Relation, splitRel } from "../../page/link-header";
import { quote, tidy } from "../../text";
import type { Attributes } from "../attributes";
import { Caption } from "../caption";
import type { ReferenceList } from "../references";
import { HEAD, NOSCRIPT, SVG, UNSHOWN } from "../regions";
import { type SocialFacts, SocialReader } from "./social";

export interface MetadataFacts extends SocialFacts {
  /** The first of each; null if there is none or it is blank. */
  title: string | null;
  description: string | null;
  /** Given only when there are two or more. */
  titleCount?: number;
  descriptionCount?: number;
  lang?: string;
  hasViewport: boolean;
  /** The content of the last viewport tag, unless it is the usual one. */
  viewport?: string;
  /** A `<link rel="alternate" media>` names a version for phones. */
  hasMobileAlternate?: true;
  /** No `<link>` declares an icon. */
  lacksIcon?: true;
  /** The element that ended the head early, and the first metadata that it cut off. */
  brokenHead?: { by: string; before: string };
  /** The first title or description, if its author put it in the body. */
  metadataInBody?: "title" | "description";
}

export const MAX_SNIPPET_CHARS = 1000;
const MAX_ROBOTS_TAGS = 50;
const MAX_RELATIONS = 2000;
const BELONGS_IN_HEAD = new Set("html head title meta link script style base noscript template".split(" "));
const RELS_OF_INTEREST = /canonical|alternate|prev|next/i;
const ICON_REL = /(^|\s)(apple-touch-)?icon/i;
const FEED_TYPE = /rss|atom|json/i;
const USUAL_VIEWPORT = /^width=device-width(, ?initial-scale=1(\.0)?)?$/;

/** Reads what belongs in the head, and works out where the head ends for a browser and for Google. */
export class MetadataReader {
  readonly robotsTags: RobotsTag[] = [];
  readonly relations: Relation[] = [];
  base: string | undefined;
  refresh: string | undefined;
  charset: string | undefined;
  hasCsp = false;
  private title: Caption | undefined;
  private isInFirstTitle = false;
  private titleCount = 0;
  private description = "";
  private descriptionCount = 0;
  private lang: string | undefined;
  private viewport: string | undefined;
  private hasMobileAlternate = false;
  private hasIcon = false;
  private readonly social: SocialReader;
  private headEndedBy: string | undefined;
  private hasBody = false;
  private brokenHead: MetadataFacts["brokenHead"];
  private inBody: MetadataFacts["metadataInBody"];

  constructor(references: ReferenceList) {
    this.social = new SocialReader(references);
  }

  get isInHead(): boolean {
    return this.headEndedBy === undefined;
  }

  open(name: string, attributes: Attributes, region: number, depth: number): void {
    if (this.isInHead && !(region & NOSCRIPT) && !BELONGS_IN_HEAD.has(name)) this.headEndedBy = quote(`<${name}>`);
    if (name === "meta") this.readMeta(attributes, region);
    else if (name === "link") this.readLink(attributes, region);
    else if (name === "title" && !(region & SVG)) this.openTitle(region, depth);
    else if (name === "base") this.base ??= attributes.href;
    else if (name === "html") this.lang ??= attributes.lang;
    else if (name === "body") this.hasBody = true;
  }

  text(text: string, region: number): void {
    if (this.isInFirstTitle) this.title?.add(text);
    else if (this.isInHead && !(region & (UNSHOWN | NOSCRIPT)) && text.trim()) this.headEndedBy = "stray text";
  }

  close(): void {
    this.isInFirstTitle = false;
  }

  finish(): MetadataFacts {
    const { viewport } = this;
    return {
      ...this.social.finish(),
      title: this.title?.read(MAX_SNIPPET_CHARS) || null,
      titleCount: this.titleCount > 1 ? this.titleCount : undefined,
      description: this.description || null,
      descriptionCount: this.descriptionCount > 1 ? this.descriptionCount : undefined,
      lang: this.lang && quote(this.lang),
      hasViewport: viewport !== undefined,
      viewport: viewport === undefined || USUAL_VIEWPORT.test(viewport) ? undefined : quote(viewport),
      hasMobileAlternate: this.hasMobileAlternate || undefined,
      lacksIcon: !this.hasIcon || undefined,
      brokenHead: this.brokenHead,
      metadataInBody: this.brokenHead ? undefined : this.inBody,
    };
  }

  private openTitle(region: number, depth: number): void {
    this.checkPlace("<title>", region);
    this.isInFirstTitle = ++this.titleCount === 1;
    if (this.isInFirstTitle && !this.isInHead) this.inBody = "title";
    this.title ??= new Caption(depth);
  }

  private readMeta(attributes: Attributes, region: number): void {
    const { content = "", charset } = attributes;
    const name = attributes.name?.trim().toLowerCase();
    const header = attributes["http-equiv"]?.trim().toLowerCase();
    this.charset ??= header === "content-type" ? /charset\s*=[\s"']*([^\s;"']+)/i.exec(content)?.[1] : charset;
    if (header === "refresh" && !(region & NOSCRIPT)) this.refresh ??= content;
    if (header === "content-security-policy" && content) this.hasCsp = true;

    const isOpenGraph = this.social.read(attributes.property?.trim().toLowerCase() ?? name ?? "", content);
    if (name === "description") this.readDescription(content);
    else if (name === "robots" || name === "googlebot" || name === "bingbot") {
      if (this.robotsTags.length < MAX_ROBOTS_TAGS) this.robotsTags.push({ name, content });
      // Where the head ends for Google is nothing to Bing.
      if (name === "bingbot") return;
    } else if (name === "viewport") this.viewport = content;
    else if (!isOpenGraph) return;
    this.checkPlace(`<meta ${name ?? attributes.property}>`, region);
  }

  private readDescription(content: string): void {
    if (++this.descriptionCount > 1) return;
    this.description = tidy(content, MAX_SNIPPET_CHARS);
    if (!this.isInHead) this.inBody ??= "description";
  }

  private readLink(link: Attributes, region: number): void {
    const { rel = "", href = "", hreflang, media, type } = link;
    this.hasIcon ||= href !== "" && ICON_REL.test(rel);
    if (!RELS_OF_INTEREST.test(rel) || this.relations.length >= MAX_RELATIONS) return;
    this.hasMobileAlternate ||= /^\s*alternate\s*$/i.test(rel) && /max-width|handheld/i.test(media ?? "");
    this.relations.push({
      href,
      rels: splitRel(rel),
      // A feed may state its language too, but is no version of the page.
      hreflang: FEED_TYPE.test(type ?? "") ? undefined : hreflang,
      qualifier: QUALIFIERS.find((name) => link[name] !== undefined),
      place: this.headEndedBy ? "body" : "head",
    });
    this.checkPlace(`<link ${rel}>`, region);
  }

  /** Notes metadata that its author put in `<head>`, but after something that had already ended it. */
  private checkPlace(tag: string, region: number): void {
    if (this.headEndedBy && region & HEAD && !this.hasBody)
      this.brokenHead ??= { by: this.headEndedBy, before: quote(tag) };
  }
}
