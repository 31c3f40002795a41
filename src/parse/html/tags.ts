// What an element's name says of it, worked out once for all its uses.
import { NameTable } from "./names";
import { type Nesting, nestingOf } from "./nesting";
import { regionByName } from "./regions";

export interface Tag extends Nesting {
  name: string;
  region: number;
  /** It can stand inside a word. Any other element ends one. */
  isInline: boolean;
  /** It shapes the text or is a link. With only plain attributes it names no file, control or item. */
  isPlain: boolean;
}

const setOf = (names: string) => new Set(names.split(" "));

const INLINE = setOf(
  "a abbr b bdi bdo cite code data del dfn em font i ins kbd mark q s samp small span strong sub sup time tt u var wbr",
);
const PLAIN = setOf("a b br code dd div dl dt em h2 h3 h4 i li ol p pre span strong td th tr ul");

export function tagOf(name: string): Tag {
  const { isVoid, isRaw, ends, holds } = nestingOf(name);
  const region = regionByName(name);
  return { name, isVoid, isRaw, ends, holds, region, isInline: INLINE.has(name), isPlain: PLAIN.has(name) };
}

export const TAGS = new NameTable(tagOf);
