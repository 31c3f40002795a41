// What the demo's tea shop sells, and the faults that are planted in it.

export interface ShopPage {
  path: string;
  name: string;
  /** Null leaves the element out. */
  title: string | null;
  description: string | null;
  text: string;
  links: { path: string; name: string }[];
  isNoindex?: boolean;
}

const SHELVES = {
  Green: ["Sencha", "Gyokuro", "Matcha", "Genmaicha", "Hojicha", "Longjing", "Gunpowder", "Bancha", "Kukicha"],
  Black: ["Assam", "Darjeeling", "Ceylon", "Keemun", "Lapsang", "Nilgiri", "Yunnan", "Earl Grey", "Masala Chai"],
  Oolong: ["Tieguanyin", "Da Hong Pao", "Dong Ding", "Alishan", "Baozhong", "Dancong", "Jin Xuan", "Rou Gui"],
  Herbal: ["Rooibos", "Chamomile", "Peppermint", "Hibiscus", "Verbena", "Honeybush", "Linden", "Fennel"],
};

const NOTES = "honey smoke apricot hay malt cocoa orchid pine citrus butter seaweed chestnut plum cedar".split(" ");

export const MOVED = { from: "/gifts", to: "/shelf/oolong" };

const FAULTS: Record<string, (page: ShopPage) => Partial<ShopPage>> = {
  "/": ({ links }) => ({ links: [...links, { path: MOVED.from, name: "Gift ideas" }] }),
  "/shelf/black": ({ links }) => ({ links: [...links, { path: "/tea/winter-blend", name: "Winter Blend" }] }),
  "/tea/matcha": () => ({ title: null }),
  "/tea/ceylon": () => ({ description: null }),
  "/tea/nilgiri": () => ({ title: titleOf("Assam") }),
  "/tea/rooibos": () => ({ isNoindex: true }),
};

const titleOf = (name: string) => `${name} | Loose leaf from the Slow Kettle`;

/** Tasting notes that differ from page to page, and are the same at each run. */
function tastingNotes(name: string): string {
  let seed = [...name].reduce((sum, letter) => sum * 31 + letter.charCodeAt(0), 7) % 65_521;
  const note = () => {
    seed = (seed * 75 + 74) % 65_537;
    return NOTES[seed % NOTES.length];
  };
  const cups = Array.from(
    { length: 16 },
    (_, cup) => `Cup ${cup + 1} of ${name} opens with ${note()} and ${note()}, then ${note()}, and ends on ${note()}.`,
  );
  return cups.join(" ");
}

function pageOf(path: string, name: string, links: ShopPage["links"] = []): ShopPage {
  const description = `${name} at the Slow Kettle: picked this season, packed to order, and described here cup by cup.`;
  const page = { path, name, title: titleOf(name), description, text: tastingNotes(name), links };
  return { ...page, ...FAULTS[path]?.(page) };
}

const slug = (name: string) => name.toLowerCase().replaceAll(" ", "-");

const shelves = Object.entries(SHELVES).map(([kind, names]) => {
  const teas = names.map((name) => pageOf(`/tea/${slug(name)}`, name));
  return { shelf: pageOf(`/shelf/${slug(kind)}`, `${kind} tea`, teas), teas };
});

export const PAGES: ShopPage[] = [
  pageOf(
    "/",
    "All our teas",
    shelves.map(({ shelf }) => shelf),
  ),
  ...shelves.flatMap(({ shelf, teas }) => [shelf, ...teas]),
];
