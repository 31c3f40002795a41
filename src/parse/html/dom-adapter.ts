import type { Options } from "css-select";

/** The part of linkedom's nodes that selecting needs. */
export interface DomNode {
  nodeType: number;
  localName: string;
  data?: string;
  attributes: Iterable<{ name: string; value: string }>;
  parentNode: DomNode | null;
  childNodes: DomNode[];
  previousElementSibling: DomNode | null;
}

const ELEMENT = 1;
const TEXT = 3;
const MAX_STEPS = 5_000_000;
const CHARS_PER_STEP = 50;

function remember<Value>(known: Map<DomNode, Value>, node: DomNode, find: () => Value): Value {
  const value = known.get(node) ?? find();
  known.set(node, value);
  return value;
}

/**
 * Lets css-select read one linkedom document, and throws once it has taken too many steps: a selector such as
 * `li:nth-child(2)` is quadratic in the siblings. Unlike linkedom's own adapter, it ignores the case of attribute names.
 */
export function countingAdapter(): NonNullable<Options<DomNode, DomNode>["adapter"]> {
  let steps = 0;
  const charged = <Value>(value: Value, cost = 1) => {
    steps += cost;
    if (steps > MAX_STEPS) throw new Error("the selectors take too much work on this page");
    return value;
  };

  // linkedom builds these lists anew each time that they are asked for.
  const children = new Map<DomNode, DomNode[]>();
  const attributes = new Map<DomNode, Map<string, string>>();
  const getChildren = (node: DomNode) => charged(remember(children, node, () => node.childNodes));
  const attributesOf = (node: DomNode) =>
    remember(
      attributes,
      node,
      () => new Map([...node.attributes].map(({ name, value }) => [name.toLowerCase(), value])),
    );

  function getText(root: DomNode): string {
    let text = "";
    const waiting = [root];
    for (let node = waiting.pop(); node; node = waiting.pop()) {
      if (charged(node).nodeType === TEXT) text += node.data;
      else if (node.nodeType === ELEMENT) for (const child of getChildren(node).toReversed()) waiting.push(child);
    }
    return charged(text, text.length / CHARS_PER_STEP);
  }

  return {
    isTag: (node): node is DomNode => charged(node.nodeType === ELEMENT),
    equals: (one, other) => charged(one === other),
    getName: (element) => charged(element.localName.toLowerCase()),
    getParent: (element) => charged(element.parentNode),
    getChildren,
    getSiblings: (node) => (node.parentNode ? getChildren(node.parentNode) : [node]),
    prevElementSibling: (node) => charged(node.previousElementSibling),
    hasAttrib: (element, name) => charged(attributesOf(element).has(name)),
    getAttributeValue(element, name) {
      const value = attributesOf(element).get(name);
      return charged(value, 1 + (value?.length ?? 0) / CHARS_PER_STEP);
    },
    getText,
    // Selecting starts from the one document, so no node in the list is inside another.
    removeSubsets: (nodes) => nodes,
  };
}
