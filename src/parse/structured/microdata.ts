import type { Attributes } from "../html/attributes";
import { Caption } from "../html/caption";
import type { AnchorSet } from "../page/anchors";
import { type Flaws, noteFlaw } from "../page/flaws";
import type { Source, Written } from "./graph";

export type MicrodataFlaw = "invalidMicrodata";

/** Where a property's value is, for the elements whose value is not their text (HTML, "Microdata: values"). */
const VALUE_ATTRIBUTE = new Map([
  ...["a", "area", "link"].map((name) => [name, "href"] as const),
  ...["audio", "embed", "iframe", "img", "source", "track", "video"].map((name) => [name, "src"] as const),
  ["object", "data"],
  ["data", "value"],
  ["meter", "value"],
  ["time", "datetime"],
]);

const SCHEMA_TYPE = /^\s*https?:\/\/(www\.)?schema\.org\//i;
const MAX_NAMES = 10;
const MAX_OPEN_CAPTIONS = 8;
const MAX_ELEMENTS = 20_000;

const namesIn = (list: string) => list.trim().split(/\s+/, MAX_NAMES);

function addValue(item: Written, names: string[], value: unknown): void {
  for (const name of names.filter((each) => !each.startsWith("@"))) {
    item[name] ??= [];
    (item[name] as unknown[]).push(value);
  }
}

/** Gathers a page's microdata, as if it had been written in JSON-LD. */
export class MicrodataReader implements Source {
  readonly syntax = "microdata";
  readonly items: Written[] = [];
  usesDataVocabulary = false;
  private readonly scopes: { item: Written; depth: number }[] = [];
  /** The open elements whose text is a property's value. */
  private readonly captions: { item: Written; names: string[]; caption: Caption }[] = [];
  private readonly referredIds: string[] = [];
  private elementCount = 0;

  constructor(private readonly flaws: Flaws<MicrodataFlaw>) {}

  open(name: string, attributes: Attributes, depth: number): void {
    const { itemscope, itemtype, itemprop } = attributes;
    if (attributes.typeof?.startsWith("v:")) this.usesDataVocabulary = true;
    if ((itemscope ?? itemtype ?? itemprop) === undefined) return;
    if (++this.elementCount > MAX_ELEMENTS) {
      this.items.length = 0;
      return;
    }
    const holder = this.scopes.at(-1)?.item;
    const names = itemprop ? namesIn(itemprop) : [];
    if (itemtype?.includes("data-vocabulary.org")) this.usesDataVocabulary = true;
    if (itemscope !== undefined) {
      const item = this.openItem(attributes, depth);
      if (holder && itemprop) addValue(holder, names, item);
      else if (SCHEMA_TYPE.test(itemtype ?? "")) this.items.push(item);
      return;
    }
    if (SCHEMA_TYPE.test(itemtype ?? "")) noteFlaw(this.flaws, "invalidMicrodata", `${itemtype} has no itemscope`);
    if (!holder || !itemprop) return;
    // Google takes `content` on any element, and not only on <meta>.
    const value = attributes.content ?? attributes[VALUE_ATTRIBUTE.get(name) ?? ""];
    if (value !== undefined) addValue(holder, names, value);
    else if (this.captions.length < MAX_OPEN_CAPTIONS)
      this.captions.push({ item: holder, names, caption: new Caption(depth) });
  }

  text(text: string): void {
    for (const { caption } of this.captions) caption.add(text);
  }

  close(depth: number): void {
    if (this.scopes.length === 0) return;
    if (this.scopes.at(-1)?.depth === depth) this.scopes.pop();
    const open = this.captions.at(-1);
    if (open?.caption.depth !== depth) return;
    this.captions.pop();
    addValue(open.item, open.names, open.caption.read());
  }

  finish(ids: AnchorSet): void {
    for (const id of this.referredIds)
      if (!ids.has(id)) noteFlaw(this.flaws, "invalidMicrodata", `itemref names no id "${id}"`);
  }

  private openItem({ itemtype = "", itemid, itemref = "" }: Attributes, depth: number): Written {
    // Without a prototype, since a property may be named `constructor`.
    const item: Written = Object.create(null);
    if (itemtype.trim()) item["@type"] = namesIn(itemtype);
    item["@id"] = itemid;
    item["@partial"] = itemref.trim() !== "";
    if (itemref.trim()) this.referredIds.push(...namesIn(itemref));
    this.scopes.push({ item, depth });
    return item;
  }
}
