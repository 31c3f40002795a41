// The fields that every peer stores, read in the two ways open to a peer on Node.
import { Parser } from "htmlparser2";

/** As most people would write it. */
export function selectFields($, url) {
  const absolute = (href) => new URL(href, url).href;
  return {
    title: $("title").text(),
    description: $("meta[name=description]").attr("content"),
    h1: $("h1").first().text(),
    canonical: absolute($("link[rel=canonical]").attr("href")),
    links: $("a[href]")
      .toArray()
      .map((anchor) => [absolute(anchor.attribs.href), $(anchor).text()]),
  };
}

/** As fast as it can be written: one pass of the tokenizer that Andante uses, with no DOM. */
export function streamFields(html, url) {
  const fields = { links: [] };
  let open = null;
  new Parser({
    onopentag(name, { href, rel, name: metaName, content }) {
      if (name === "meta" && metaName === "description") fields.description = content;
      else if (name === "link" && rel === "canonical") fields.canonical = new URL(href, url).href;
      else if (name === "title" || name === "h1" || (name === "a" && href)) open = { name, href, text: "" };
    },
    ontext(text) {
      if (open) open.text += text;
    },
    onclosetag(name) {
      if (name !== open?.name) return;
      if (name === "a") fields.links.push([new URL(open.href, url).href, open.text]);
      else fields[name] ??= open.text;
      open = null;
    },
  }).end(html);
  return fields;
}
