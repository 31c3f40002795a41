import { Hono } from "hono";
import { etag } from "hono/etag";
import charts from "./charts.css";
import forms from "./forms.css";
import icon from "./icon.svg";
import script from "./live-updates.js";
import page from "./page.css";
import parts from "./parts.css";

const ASSETS = {
  "style.css": { type: "text/css", text: page + parts + forms + charts },
  "live.js": { type: "text/javascript", text: script },
  "icon.svg": { type: "image/svg+xml", text: icon },
};

export const assetRoutes = new Hono();

for (const [name, { type, text }] of Object.entries(ASSETS)) {
  const headers = { "content-type": `${type}; charset=utf-8`, "cache-control": "no-cache" };
  assetRoutes.get(`/${name}`, etag(), (c) => c.body(text, 200, headers));
}
