import fc from "fast-check";
import { Parser, Tokenizer } from "htmlparser2";
import { expect, it } from "vitest";
import { Markup } from "../../src/parse/html/markup";
import { walk } from "../../src/parse/html/walk";

const NAMES =
  `html head body title link script style xmp iframe textarea a A p div h1 h2 ul li dd dt rp rt table thead tbody
  tfoot tr td th form input select option optgroup button br hr img image span my-Part svg math mi desc x-é`.split(
    /\s+/,
  );
const ATTRIBUTES = [
  "",
  " id=a ID=b",
  ` href="?a=1&copy=2&amp;b&lt"`,
  " hidden class=a class=b",
  " title='&#x1F3BB;&notit;'",
  " a=&gt/",
];
const TEXTS = ["word ", "&amp;", "&copy1 &#0; &bogus; &", "a < b", "<!-- &lt; -->", "<![CDATA[&lt;]]>", "<?x?>"];

const name = fc.constantFrom(...NAMES);
const piece = fc.oneof(
  fc.tuple(name, fc.constantFrom(...ATTRIBUTES), fc.constantFrom(">", ">", " />")).map((parts) => `<${parts.join("")}`),
  name.map((each) => `</${each}>`),
  fc.constantFrom(...TEXTS),
);

/** Where one piece of text ends and the next begins is no matter. */
function recorder() {
  const events = [];
  return {
    events,
    open: (element, attributes) => events.push({ open: element, ...attributes }),
    close: (element, isImplied) => events.push({ close: element, isImplied }),
    text: (text) => events.push(typeof events.at(-1) === "string" ? events.pop() + text : text),
  };
}

const visitorOf = ({ open, close, text }) => ({
  isFull: false,
  open: (tag, attributes) => open(tag.name, attributes),
  close: (tag, isImplied) => close(tag.name, isImplied),
  text,
});

it("makes the same elements and text of any tag soup as htmlparser2's parser does", () => {
  const soup = fc.array(piece, { maxLength: 40, size: "max" }).map((pieces) => pieces.join(""));
  const property = fc.property(soup, fc.boolean(), (source, isXhtml) => {
    const [own, theirs] = [recorder(), recorder()];
    walk(source, visitorOf(own), isXhtml);
    const handler = { onopentag: theirs.open, onclosetag: theirs.close, ontext: theirs.text };
    new Parser(handler, { recognizeSelfClosing: isXhtml }).end(source);
    expect(own.events).toEqual(theirs.events);
  });
  fc.assert(property, { seed: 16, numRuns: 2000 });
});

it("keeps names apart on a page that has thousands of them", () => {
  const names = Array.from({ length: 5000 }, (_, index) => `X-${index}`);
  const own = recorder();
  walk(names.map((each) => `<${each}></${each}>`).join(""), visitorOf(own), false);
  expect(own.events.flatMap(({ open }) => open ?? [])).toEqual(names.map((each) => each.toLowerCase()));
});

it("replaces a method that htmlparser2's tokenizer still has", () => {
  expect(Tokenizer.prototype.fastForwardTo).toBeTypeOf("function");
});

it("gathers the same from plain elements as if every reader had seen them", () => {
  const names = fc.constantFrom(..."a b div h2 li p pre span td button form img main".split(" "));
  const attributes = fc.subarray(
    [
      ...["class=nav", "href=/a", "rel=nofollow", "target=_blank", "title=Tea", "data-src=/a.png", "data-nosnippet"],
      ...["id=px-captcha", "name=top", "style=background:url(/b.png)", "aria-label=Cups", "itemscope", "hidden"],
    ],
    { maxLength: 3 },
  );
  const tag = fc.tuple(names, attributes).map(([element, some]) => `<${element} ${some.join(" ")} >`);
  const soup = fc.array(
    fc.oneof(
      tag,
      names.map((each) => `</${each}>`),
      fc.constant("word "),
    ),
    { size: "medium" },
  );

  function gather(source, keepsPlain) {
    const markup = new Markup(false);
    const visitor = {
      open: (element, given, isPlain) => markup.open(element, given, isPlain && keepsPlain),
      text: (text) => markup.text(text),
      close: (element, isImplied) => markup.close(element, isImplied),
    };
    walk(source, visitor, false);
    markup.finish();
    return markup;
  }
  const property = fc.property(soup, (pieces) => {
    expect(gather(pieces.join(""), true)).toEqual(gather(pieces.join(""), false));
  });
  fc.assert(property, { seed: 16, numRuns: 300 });
});
