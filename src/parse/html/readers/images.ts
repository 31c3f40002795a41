import { type Flaws, noteFlaw } from "../../page/flaws";
import type { Attributes } from "../attributes";
import { HIDDEN, isMainText, NOSCRIPT } from "../regions";

export type ImageFlaw =
  | "imageWithoutAlt"
  | "imageWithoutSize"
  | "lazyPriorityImage"
  | "unhelpfulAlt"
  | "imageWithoutSource"
  | "frameWithoutTitle";

const UNHELPFUL_ALT =
  /^(\S+\.(jpe?g|png|gif|webp|avif|svg|bmp|tiff?|heic)|(img|dsc[fn]?|pxl|gopr|dji|mvimg)[-_ ]?\d{3,}[\d_ -]*|https?:\/\/\S+|image|photo|untitled)$/i;
const MAX_KEPT = 500;

const isPixel = ({ width = "", height = "" }: Attributes) => /^[01](px)?$/.test(width) && /^[01](px)?$/.test(height);

const isDecorative = (image: Attributes) =>
  image["aria-hidden"]?.toLowerCase() === "true" || /^(presentation|none)$/i.test(image.role ?? "");

function hasSize({ width, height, style = "" }: Attributes): boolean {
  const sets = (property: RegExp) => property.test(style);
  const hasWidth = width || sets(/(^|[;\s])width\s*:/i);
  return Boolean(hasWidth && (height || sets(/(^|[;\s])height\s*:/i))) || sets(/aspect-ratio\s*:/i);
}

const isRealSource = (address = "") => !/^\s*(data:|about:|#|$)/.test(address);

/** Notes what is wrong with images and frames. */
export class ImageReader {
  private readonly preloaded = new Set<string>();
  private readonly inNoscript = new Set<string>();
  /** A script has given some image its `data-src`, so those that still wait are out of sight, as in a carousel. */
  private hasWorkingLoader = false;
  /** Flaws that count only in the main text, which is known only at the end. */
  private readonly suspects: { kind: ImageFlaw; example: string; region: number }[] = [];

  constructor(private readonly flaws: Flaws<ImageFlaw>) {}

  open(name: string, attributes: Attributes, region: number): void {
    if (name === "img") this.readImage(attributes, region);
    else if (
      name === "link" &&
      attributes.as === "image" &&
      attributes.href &&
      /\bpreload\b/i.test(attributes.rel ?? "")
    ) {
      this.preloaded.add(attributes.href);
    } else if (name === "iframe" && !isPixel(attributes) && !isDecorative(attributes)) {
      const title = attributes.title?.trim() || attributes["aria-label"]?.trim() || attributes["aria-labelledby"];
      if (!title) this.suspect("frameWithoutTitle", attributes.src || "an <iframe> with no src", region);
    }
  }

  finish(hasMain: boolean): void {
    for (const { kind, example, region } of this.suspects) {
      const isExcused = kind === "imageWithoutSource" && (this.hasWorkingLoader || this.inNoscript.has(example));
      if (isMainText(region, hasMain) && !isExcused) noteFlaw(this.flaws, kind, example);
    }
  }

  private readImage(image: Attributes, region: number): void {
    const { src, srcset, alt } = image;
    // In <noscript> an image is a tracker, or the twin of one that is judged where it stands.
    if (region & NOSCRIPT && src) this.inNoscript.add(src);
    if (isPixel(image) || region & NOSCRIPT) return;
    const example = src || srcset || "an <img> with no src";
    if (alt === undefined && !isDecorative(image)) noteFlaw(this.flaws, "imageWithoutAlt", example);
    if (!hasSize(image)) noteFlaw(this.flaws, "imageWithoutSize", example);
    if (alt && UNHELPFUL_ALT.test(alt.trim())) this.suspect("unhelpfulAlt", `"${alt.trim()}"`, region);

    const isUrgent = image.fetchpriority?.toLowerCase() === "high" || this.preloaded.has(example);
    if (isUrgent && image.loading?.toLowerCase() === "lazy") noteFlaw(this.flaws, "lazyPriorityImage", example);
    const later = image["data-src"];
    if (!later) return;
    if (isRealSource(src) || isRealSource(srcset)) this.hasWorkingLoader ||= src === later;
    else this.suspect("imageWithoutSource", later, region);
  }

  private suspect(kind: ImageFlaw, example: string, region: number): void {
    if (!(region & (HIDDEN | NOSCRIPT)) && this.suspects.length < MAX_KEPT)
      this.suspects.push({ kind, example, region });
  }
}
