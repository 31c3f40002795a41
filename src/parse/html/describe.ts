import { type Flaws, noteFlaw } from "../page/flaws";
import type { LinkList } from "../page/link-list";
import { readStructuredData, type StructuredFacts, type StructuredFlaw } from "../structured/structured-data";
import { urlIdentity } from "../url/identity";
import { decodeEscapes } from "../url/readable";
import type { Resolver } from "../url/resolver";
import type { HtmlDocument } from "./document";
import { LinkCheck, type LinkFlaw, type Place } from "./link-check";
import type { MarkupFlaw } from "./markup";
import { type PaginationFacts, readPagination } from "./pagination";
import type { ContentFacts } from "./readers/content";
import type { SearchForm } from "./readers/forms";
import type { MetadataFacts } from "./readers/metadata";
import type { ShellFacts } from "./readers/shell";
import { keepShapes } from "./shapes";
import { findTextFaults, type TextFaults } from "./text-faults";
import { findTextTraits, type TextTraits } from "./text-traits";

export type PageFlaw = MarkupFlaw | LinkFlaw | StructuredFlaw;

/** The facts that need nothing from the response's headers. Each reader declares its own. */
export interface PageFacts
  extends MetadataFacts,
    ContentFacts,
    ShellFacts,
    TextFaults,
    TextTraits,
    PaginationFacts,
    StructuredFacts {
  /** The page's ids and anchor names; null if there were too many. Read them with `anchors.ts`. */
  anchors?: string | null;
  elementCount: number;
  hasInternalLinks: boolean;
  /** How many different URLs its anchors lead to, if that is over `MANY_LINKS`. */
  linkedUrlCount?: number;
  /** The site's own, from forms and from SearchAction markup. The URL has no query. */
  searchForms?: SearchForm[];
  charsetFault?: string;
}

const MANY_LINKS = 1000;
const MAX_SEARCH_FORMS = 3;
const MAX_FIELD_CHARS = 50;

function countLinkedUrls({ all }: LinkList): number | undefined {
  if (all.length <= MANY_LINKS) return undefined;
  const { size } = new Set(all.filter(({ kind }) => kind === "anchor").map(({ url }) => urlIdentity(url)));
  return size > MANY_LINKS ? size : undefined;
}

function resolveSearches(written: SearchForm[], resolver: Resolver, check: LinkCheck): SearchForm[] | undefined {
  const forms = new Map<string, SearchForm>();
  for (const { url: action, field } of written) {
    const [url] = resolver.urlOf(action)?.split("?", 1) ?? [];
    if (url && check.isInternal(url) && /^[!-~]+$/.test(field) && field.length <= MAX_FIELD_CHARS)
      forms.set(`${url}?${field}`, { url, field });
  }
  return forms.size > 0 ? [...forms.values()].slice(0, MAX_SEARCH_FORMS) : undefined;
}

/** Adds the page's links to `links`, and its flaws to `flaws`. */
export function describePage(
  place: Place & { now: number },
  { markup, source, charsetFault }: HtmlDocument,
  { resolver, links, flaws }: { resolver: Resolver; links: LinkList; flaws: Flaws<PageFlaw> },
): PageFacts {
  const { references, metadata, prose, forms } = markup;
  const { url } = place;
  Object.assign(flaws, markup.flaws);
  const check = new LinkCheck(place, resolver, links, flaws);
  const structured = readStructuredData([markup.jsonLd, markup.microdata], { ...place, prose, flaws });
  for (const reference of references.all) if (!links.isFull) check.add(reference);
  for (const { href, kind, mustBeInternal } of structured.addresses) {
    const target = resolver.urlOf(href);
    const isWanted =
      target && urlIdentity(target) !== urlIdentity(url) && (!mustBeInternal || check.isInternal(target));
    if (isWanted) check.add({ href, kind, position: "head" });
  }
  check.finish();
  keepShapes(check, source);
  if (forms.hasPassword && url.startsWith("http:")) noteFlaw(flaws, "insecureForm", "a password field");

  const said = { ...metadata.finish(), ...markup.content.finish() };
  const { openGraph } = said;
  // Resolved like the canonical that it is compared with.
  if (openGraph?.url) openGraph.url = resolver.urlOf(openGraph.url) ?? openGraph.url;
  for (const href of [openGraph?.url, ...metadata.relations.map(({ href }) => href)]) {
    const target = href && resolver.urlOf(href);
    if (target) check.checkForStaging(target);
  }
  // Next.js streams metadata into the body, but puts it in the head for the crawlers that run no script.
  if (said.metadataInBody && source.includes("self.__next_f")) said.metadataInBody = undefined;
  return {
    ...said,
    ...markup.shell.finish(),
    ...findTextFaults(said, prose, source, decodeEscapes(url)),
    ...findTextTraits(prose, url),
    ...readPagination(url, { relations: metadata.relations, references: references.all }, resolver, links),
    ...structured.facts,
    anchors: markup.ids.pack(),
    elementCount: markup.elementCount,
    hasInternalLinks: check.hasInternalLinks,
    linkedUrlCount: countLinkedUrls(links),
    searchForms: resolveSearches([...forms.searches, ...structured.searches], resolver, check),
    charsetFault,
  };
}
