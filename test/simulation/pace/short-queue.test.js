import { expect, it } from "vitest";
import { html, range } from "../../kit/web";
import { story } from "../crawls/story";

const shelves = range(80).map((shelf) => `/${shelf}/`);

function shop({ path }) {
  if (path === "/robots.txt") return undefined;
  const items = shelves.includes(path) ? range(3).map((item) => path + item) : [];
  return { ...html(path === "/" ? shelves : items), delay: 100 };
}

it("leaves no gap while the pages of a short queue are stored, and their links refill it", () =>
  story(shop, async ({ world, crawl }) => {
    const { coverage } = await crawl({ rate: 100, concurrency: 16 });
    expect(coverage).toMatchObject({ complete: true, pages_audited: 321 });
    const times = world.hits.filter(({ path }) => /^\/\d/.test(path)).map(({ at }) => at);
    const gaps = times.slice(1).map((at, index) => at - times[index]);
    expect(Math.max(...gaps)).toBeLessThan(30);
  }));
