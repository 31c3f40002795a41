import { LINK_KINDS } from "../../contract/links";
import { reachOf } from "../../net/address-guard";
import { type Flaws, noteFlaw } from "../page/flaws";
import type { LinkList } from "../page/link-list";
import { hasPrefix } from "../text";
import { isSameUrl, urlIdentity } from "../url/identity";
import type { Resolver } from "../url/resolver";
import { domainStagedBy } from "../url/staging";
import type { Reference } from "./references";

export type LinkFlaw =
  | "malformedLink"
  | "localFileLink"
  | "privateLink"
  | "stagingLink"
  | "unnamedLink"
  | "genericLink"
  | "trackedLink"
  | "insecureLink"
  | "mixedContent"
  | "insecureForm";

// A forgotten scheme, or a template that was never filled in. Either would resolve, to a URL that nobody meant.
const MISWRITTEN = /^\s*www\.|\{\{[^{}]*\}\}|\$\{[^{}]*\}/i;
const LOCAL_FILE = /^\s*(file:|[a-z]:[\\/]|\\\\)/i;
// The last part rules out a file such as `logo@2x.png`.
const BARE_EMAIL =
  /^\s*[\w.+-]+@[a-z\d.-]+\.(?!(html?|php|pdf|png|jpe?g|gif|svg|webp|avif|js|css|zip|gz|txt)\s*$)[a-z]{2,}\s*$/i;
const TRACKING_PARAMETER = /[?&;](utm_\w+|gclid|fbclid|phpsessid|jsessionid)=/i;
const GENERIC_NAME = /^[^\p{L}\d]*(click here|here|more|read more|learn more)[^\p{L}\d]*$/iu;

/** A browser does not load these to show the page. */
const NOT_LOADED = new Set<Reference["kind"]>(["social", "feed", "next", "prev", "structured", "structured_image"]);
const FIRST_KINDS = new Set<Reference["kind"]>([
  ...LINK_KINDS.slice(0, LINK_KINDS.indexOf("frame") + 1),
  "media",
  "form",
]);

const hostOf = (url: string) => url.slice(url.indexOf("/") + 2, url.indexOf("/", "https://".length));
const isPrivateHost = (host: string) => reachOf(host.replace(/:\d+$/, "")) !== "public";

/** "Open http://localhost:3000/" means the reader's own machine. */
const isTutorialLink = ({ kind, href, text }: Reference) =>
  kind === "anchor" && text === href && /^http:\/\/(localhost|127\.0\.0\.1)\b/.test(href);

/** Where a page stands in its site. */
export interface Place {
  url: string;
  isInternalHost?: (host: string) => boolean;
}

/** Resolves a page's references into its links, and notes what is wrong with them. */
export class LinkCheck {
  hasInternalLinks = false;
  private readonly root: string;
  private readonly isSecure: boolean;
  private readonly hiddenUnnamed: string[] = [];

  constructor(
    private readonly place: Place,
    private readonly resolver: Resolver,
    private readonly links: LinkList,
    private readonly flaws: Flaws<LinkFlaw>,
  ) {
    const pageUrl = place.url;
    this.root = pageUrl.slice(0, pageUrl.indexOf("/", "https://".length) + 1);
    this.isSecure = pageUrl.startsWith("https:");
  }

  isInternal(url: string): boolean {
    return hasPrefix(url, this.root) || this.place.isInternalHost?.(hostOf(url)) === true;
  }

  add(reference: Reference): void {
    const { href, kind } = reference;
    if (LOCAL_FILE.test(href) || (kind === "anchor" && href.includes("@") && BARE_EMAIL.test(href))) {
      noteFlaw(this.flaws, "localFileLink", href);
      return;
    }
    const resolved = this.resolver.resolve(href);
    const target = resolved !== "unchecked" && MISWRITTEN.test(href) ? "malformed" : resolved;
    if (target === "malformed" && (kind === "anchor" || kind === "style")) noteFlaw(this.flaws, "malformedLink", href);
    const isListed = kind === "form" || this.links.add(target, kind, reference);
    if (!isListed || typeof target === "string") return;

    const { url } = target;
    const since = FIRST_KINDS.has(kind) ? undefined : 2;
    const isOwnOrigin = hasPrefix(url, this.root);
    const isInternal = isOwnOrigin || this.isInternal(url);
    if (!isInternal && isPrivateHost(hostOf(url)) && !isTutorialLink(reference))
      noteFlaw(this.flaws, "privateLink", url, since);
    if (!isOwnOrigin) this.checkForStaging(url);
    if (this.isSecure && url.startsWith("http:") && !NOT_LOADED.has(kind)) {
      if (kind !== "anchor") noteFlaw(this.flaws, kind === "form" ? "insecureForm" : "mixedContent", url, since);
      else if (isInternal) noteFlaw(this.flaws, "insecureLink", url);
    }
    if (kind === "anchor" && isInternal && !isSameUrl(url, this.place.url)) this.checkInternalLink(url, reference);
  }

  checkForStaging(url: string): void {
    const domain = !hasPrefix(url, this.root) && domainStagedBy(hostOf(url).replace(/:\d+$/, ""));
    if (domain && `.${new URL(this.root).hostname}`.endsWith(`.${domain}`)) noteFlaw(this.flaws, "stagingLink", url);
  }

  /** A card often links twice, and hides the link on its picture. That twin needs no name. */
  finish(): void {
    if (this.hiddenUnnamed.length === 0) return;
    const named = new Set(
      this.links.all.filter(({ kind, text }) => kind === "anchor" && text).map(({ url }) => urlIdentity(url)),
    );
    for (const url of this.hiddenUnnamed) if (!named.has(urlIdentity(url))) noteFlaw(this.flaws, "unnamedLink", url);
  }

  private checkInternalLink(url: string, { text, label, isHidden }: Reference): void {
    this.hasInternalLinks = true;
    const name = label || text;
    if (!name && isHidden) this.hiddenUnnamed.push(url);
    else if (!name) noteFlaw(this.flaws, "unnamedLink", url);
    else if (GENERIC_NAME.test(name)) noteFlaw(this.flaws, "genericLink", `"${name}" to ${url}`);
    if (TRACKING_PARAMETER.test(url)) noteFlaw(this.flaws, "trackedLink", url);
  }
}
