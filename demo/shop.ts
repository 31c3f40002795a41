import { error, html, Router, text } from "itty-router";
import { MOVED, PAGES, type ShopPage } from "./catalogue";
import { listen } from "./listen";

export const INDEXNOW_KEY = "5105e11e5105e11e5105e11e5105e11e";

const render = (page: ShopPage, origin: string) => `<!doctype html>
<html lang="en">
<head>
  <meta name="viewport" content="width=device-width, initial-scale=1">
  ${page.title === null ? "" : `<title>${page.title}</title>`}
  ${page.description === null ? "" : `<meta name="description" content="${page.description}">`}
  ${page.isNoindex ? '<meta name="robots" content="noindex">' : ""}
  <link rel="canonical" href="${origin}${page.path}">
</head>
<body>
  <nav><a href="/">The Slow Kettle</a> <a href="/basket">Your basket</a></nav>
  <main>
    <h1>${page.name}</h1>
    <p>${page.text}</p>
    <ul>${page.links.map(({ path, name }) => `<li><a href="${path}">${name}</a></li>`).join("")}</ul>
  </main>
</body>
</html>`;

const sitemap = (origin: string) => `<?xml version="1.0" encoding="UTF-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
${PAGES.map(({ path }) => `<url><loc>${origin}${path}</loc></url>`).join("\n")}
</urlset>`;

/** A shop behind a token bucket of `burst` requests that fills at `limit` a second. `seen` counts from the shop's side. */
export async function openShop(limit: number, burst: number) {
  const seen = { requests: 0, refused: 0 };
  let bucket = { tokens: burst, at: Date.now() };

  function throttle(): Response | undefined {
    const at = Date.now();
    bucket = { tokens: Math.min(burst, bucket.tokens + ((at - bucket.at) / 1000) * limit), at };
    seen.requests++;
    if (bucket.tokens < 1) {
      seen.refused++;
      return text("Too many requests", { status: 429, headers: { "retry-after": "2" } });
    }
    bucket.tokens--;
    return undefined;
  }

  const router = Router({ before: [throttle] });
  const origin = await listen(router);
  for (const page of PAGES) router.get(page.path, () => html(render(page, origin)));
  router
    .get("/robots.txt", () => text(`User-agent: *\nDisallow: /basket\n\nSitemap: ${origin}/sitemap.xml\n`))
    .get("/sitemap.xml", () => new Response(sitemap(origin), { headers: { "content-type": "application/xml" } }))
    .get(`/${INDEXNOW_KEY}.txt`, () => text(INDEXNOW_KEY))
    .get(MOVED.from, () => Response.redirect(origin + MOVED.to, 301))
    .all("*", () => error(404));
  return { origin, seen };
}
