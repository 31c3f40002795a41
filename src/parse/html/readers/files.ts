// The attributes that name a file, from the indexes of attributes of the HTML and SVG standards. Left out are those
// that a browser does not fetch to show the page: cite, longdesc, ping, itemid, and hints such as prefetch.
import type { LinkKind, LinkPosition } from "../../../contract/links";
import { urlsInCss } from "../../css/urls";
import { splitRel } from "../../page/link-header";
import { tidy } from "../../text";
import type { Attributes } from "../attributes";
import { MAX_TEXT_CHARS, type Reference, type ReferenceList } from "../references";
import { NOSCRIPT, positionOf } from "../regions";

type Places = Record<string, LinkKind>;

// No standard has `data-src`, but nearly every script that loads images late does.
const IMAGE: Places = {
  src: "image",
  srcset: "image",
  "data-src": "lazy_image",
  "data-srcset": "lazy_image",
  "data-original": "lazy_image",
  "data-lazy-src": "lazy_image",
  "data-lazy-srcset": "lazy_image",
};
const SVG_FILE: Places = { href: "media", "xlink:href": "media" };
const BACKGROUND: Places = { background: "background" };

const PLACES = new Map(
  Object.entries<Places>({
    img: IMAGE,
    source: { src: "media", srcset: "image", "data-src": "media", "data-srcset": "lazy_image" },
    video: { src: "media", poster: "image", "data-src": "media", "data-poster": "lazy_image" },
    audio: { src: "media", "data-src": "media" },
    track: { src: "media" },
    embed: { src: "media" },
    object: { data: "media" },
    iframe: { src: "frame" },
    frame: { src: "frame" },
    image: SVG_FILE,
    feimage: SVG_FILE,
    use: SVG_FILE,
    body: BACKGROUND,
    table: BACKGROUND,
    thead: BACKGROUND,
    tbody: BACKGROUND,
    tfoot: BACKGROUND,
    tr: BACKGROUND,
    td: BACKGROUND,
    th: BACKGROUND,
  }).map(([name, places]) => [name, Object.entries(places)]),
);

const KIND_BY_REL = new Map<string, LinkKind>([
  ["stylesheet", "style"],
  ["icon", "icon"],
  ["apple-touch-icon", "icon"],
  ["apple-touch-icon-precomposed", "icon"],
  ["apple-touch-startup-image", "preload"],
  ["mask-icon", "preload"],
  ["preload", "preload"],
  ["modulepreload", "preload"],
  ["manifest", "preload"],
]);

// A candidate's URL may hold commas, but does not end in one. Its descriptors run to the next comma.
const SRCSET_CANDIDATE = /([^\s,](?:\S*[^\s,])?)(?:,|\s([^,]*)|$)/g;
// What a loader fills in or draws itself: `shoe_{width}x.jpg`, `holder.js/300x200`.
const LOADER_TEMPLATE = /[{}]|^\s*holder\.js/;
const FEED_TYPE = /^\s*application\/(rss|atom)\+xml/i;
const MAX_FEEDS = 5;

export const isJavaScript = ({ type = "" }: Attributes) => /^\s*(module\s*)?$|(java|ecma)script/i.test(type);

function smallestCandidate({ src, srcset = "" }: Attributes): string | undefined {
  // Beside densities, but not beside widths, `src` is the candidate for 1x.
  let smallest = { href: src, size: src && !/\dw/.test(srcset) ? 1 : Number.POSITIVE_INFINITY };
  for (const [, href, descriptor = ""] of srcset.matchAll(SRCSET_CANDIDATE)) {
    const size = Number.parseFloat(descriptor) || 1;
    if (size <= smallest.size) smallest = { href, size };
  }
  return smallest.href;
}

/** Gathers the files that a page uses. */
export class FileReader {
  private feeds = 0;

  constructor(private readonly references: ReferenceList) {}

  open(name: string, attributes: Attributes, region: number, isInHead: boolean): void {
    const position = isInHead ? "head" : positionOf(region);
    const mayBlock = isInHead && !(region & NOSCRIPT);
    if (attributes.style) this.addCss(attributes.style, "background", position);
    if (name === "link") this.readLink(attributes, position, mayBlock);
    else if (name === "script") this.readScript(attributes, position, mayBlock);
    else if (name === "input" && attributes.type?.toLowerCase() === "image") {
      this.references.addFile(attributes.src, { kind: "media", position });
    }
    const places = PLACES.get(name);
    if (!places) return;
    const text = name === "img" ? tidy(attributes.alt ?? "", MAX_TEXT_CHARS) : "";
    const isLazy = attributes.loading?.toLowerCase() === "lazy" || (region & NOSCRIPT) !== 0;
    const load = isLazy ? "lazy" : attributes.srcset ? "candidate" : undefined;
    for (const [attribute, kind] of places) {
      const value = attributes[attribute];
      const isForLoader = value !== undefined && attribute.startsWith("data-");
      if (!value || (isForLoader && LOADER_TEMPLATE.test(value))) continue;
      const details = { kind, position, text, load: isForLoader ? "lazy" : load } as const;
      if (attribute.endsWith("srcset")) this.addCandidates(value, details);
      else this.references.addFile(value, details);
    }
    // A browser loads one candidate, so a page weighs at least as much as the smallest.
    if (name === "img" && load === "candidate") {
      this.references.addFile(smallestCandidate(attributes), { kind: "image", position, text });
    }
  }

  addCss(css: string, kind: LinkKind, position: LinkPosition): void {
    for (const href of urlsInCss(css)) this.references.addFile(href, { kind, position });
  }

  private readScript(script: Attributes, position: LinkPosition, mayBlock: boolean): void {
    if (!isJavaScript(script)) return;
    const waits = (script.async ?? script.defer ?? script.nomodule) !== undefined || /module/i.test(script.type ?? "");
    // A script in an SVG has `href`.
    this.references.addFile(script.src ?? script.href ?? script["xlink:href"], {
      kind: "script",
      position,
      load: mayBlock && !waits ? "blocking" : undefined,
    });
  }

  private readLink(link: Attributes, position: LinkPosition, mayBlock: boolean): void {
    const { href, media = "", type = "", title = "" } = link;
    const rels = splitRel(link.rel ?? "");
    const kind = rels.includes("stylesheet") ? "style" : rels.map((rel) => KIND_BY_REL.get(rel)).find(Boolean);
    if (kind) {
      const isUnused =
        /^\s*(print|none|not all)\s*$/i.test(media) || rels.includes("alternate") || link.disabled !== undefined;
      this.references.addFile(href, {
        kind,
        position,
        load: kind === "style" && mayBlock && !isUnused ? "blocking" : undefined,
      });
      this.addCandidates(link.imagesrcset ?? "", { kind, position, load: "candidate" });
    } else if (rels.includes("alternate") && FEED_TYPE.test(type)) {
      // WordPress gives each post a feed of its comments.
      const isOfComments = /comm?ent|kommentar|reacties|комментари/i.test(`${title} ${href}`);
      if (!isOfComments && ++this.feeds <= MAX_FEEDS) this.references.addFile(href, { kind: "feed", position });
    }
  }

  private addCandidates(srcset: string, details: Omit<Reference, "href">): void {
    for (const [, href] of srcset.matchAll(SRCSET_CANDIDATE)) this.references.addFile(href, details);
  }
}
