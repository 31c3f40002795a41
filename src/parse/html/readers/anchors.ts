import { type Flaws, noteFlaw } from "../../page/flaws";
import { tidy } from "../../text";
import type { Attributes } from "../attributes";
import { Caption } from "../caption";
import { MAX_TEXT_CHARS, type ReferenceList } from "../references";
import { HIDDEN, positionOf } from "../regions";

export type AnchorFlaw = "uncrawlableLink" | "invalidContact";

const NEEDS_A_LOOK = /^\s*(javascript|mailto|tel):/i;
// Written out against spam, or left for a script to fill in.
const DISGUISED_ADDRESS = /@|%40|&#0*64;|&#x0*40;|(^|[^a-z]|%20)at([^a-z]|$)|[{}＠]/i;

function isReachable(scheme: string, address: string): boolean {
  const [recipients = ""] = address.split("?", 1);
  if (scheme === "tel") return recipients.replace(/%[\da-f]{2}|[^\p{L}\p{N}]/giu, "").length >= 3;
  // A share link names no recipient.
  return recipients.trim() === "" ? address.includes("?") : DISGUISED_ADDRESS.test(recipients);
}

/** Reads `<a>` and `<area>`. */
export class AnchorReader {
  private anchor: { attributes: Attributes; region: number; caption: Caption } | undefined;

  constructor(
    private readonly references: ReferenceList,
    private readonly flaws: Flaws<AnchorFlaw>,
  ) {}

  open(name: string, attributes: Attributes, region: number, depth: number): void {
    if (name !== "a" && name !== "area") return;
    this.finish();
    this.anchor = { attributes, region, caption: new Caption(depth) };
  }

  text(text: string): void {
    this.anchor?.caption.add(text);
  }

  close(depth: number): void {
    if (this.anchor?.caption.depth === depth) this.finish();
  }

  /** Ends the link that is open. */
  finish(): void {
    if (!this.anchor) return;
    const { attributes, region, caption } = this.anchor;
    this.anchor = undefined;
    const { href = attributes["xlink:href"], rel } = attributes;
    const text =
      caption.read(MAX_TEXT_CHARS) ||
      tidy(attributes["aria-label"] || attributes.alt || attributes.title || "", MAX_TEXT_CHARS);
    if (href === undefined) {
      const isScripted = (attributes.onclick ?? attributes.routerlink) !== undefined;
      if (isScripted) noteFlaw(this.flaws, "uncrawlableLink", `"${text}" has no href`);
      return;
    }
    const scheme = NEEDS_A_LOOK.exec(href)?.[1]?.toLowerCase();
    if (scheme === "javascript") noteFlaw(this.flaws, "uncrawlableLink", href);
    else if (scheme) {
      if (!isReachable(scheme, href.slice(href.indexOf(":") + 1))) noteFlaw(this.flaws, "invalidContact", href);
    } else {
      this.references.add({
        href,
        kind: "anchor",
        position: positionOf(region),
        text,
        rel: rel ? tidy(rel, MAX_TEXT_CHARS).toLowerCase() : "",
        label: attributes["aria-label"]?.trim() || attributes["aria-labelledby"]?.trim(),
        isHidden: (region & HIDDEN) !== 0,
      });
    }
  }
}
