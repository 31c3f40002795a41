import { NameTable } from "./names";

/** By their names in lower case. */
export type Attributes = Partial<Record<string, string>>;

// On a plain tag, these say nothing but where a link leads and what a part of the page is called.
const PLAIN = /^(class|href|rel|target|title|data-(?!nosnippet$).*)$/;

export const ATTRIBUTE_NAMES = new NameTable((name) => ({ name, isPlain: PLAIN.test(name) }));
