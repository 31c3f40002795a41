import { type CrawlOptions, crawlRequest } from "../../crawl/options";
import type { Settings } from "../../platform/settings";
import type { Field, FieldGroup } from "../forms/field";

export const START_URL: Field = {
  name: "url",
  label: "Start URL",
  kind: "text",
  placeholder: "example.com",
  isRequired: true,
};

export const DEFAULT_OPTIONS = { ...crawlRequest.parse({ url: "example.com" }), url: "" };

export const RATE: Field = {
  name: "rate",
  label: "Requests a second",
  kind: "number",
  width: "third",
  hint: "A ceiling. Each 429 lowers it.",
};
export const MAX_PAGES: Field = {
  name: "max_pages",
  label: "Most pages",
  kind: "number",
  width: "third",
  hint: "Up to 200,000.",
};
export const MAX_DURATION: Field = {
  name: "max_duration_s",
  label: "Most seconds to run",
  kind: "number",
  width: "third",
  hint: "Holds count. 86,400 is a day.",
};

export const EXCLUDE: Field = {
  name: "exclude",
  label: "Leave out",
  kind: "lines",
  width: "half",
  placeholder: "/*?sort=\n/*.pdf$",
  hint: "One pattern a line, as in robots.txt.",
};

export const CREDENTIALS: Field[] = [
  {
    name: "basic_auth.username",
    label: "User name",
    kind: "text",
    width: "half",
    hint: "For HTTP Basic authentication.",
  },
  { name: "basic_auth.password", label: "Password", kind: "password", width: "half" },
  {
    name: "headers",
    label: "Headers",
    kind: "pairs",
    isSecret: true,
    placeholder: "X-Audit-Key: …",
    hint: "One a line. They go only to the site itself, and their values are never shown again.",
  },
];

/** Nothing to choose, and so no field, where no relay is set up. */
export function proxyFields({ relays }: Settings): Field[] {
  const names = [...relays.keys()].map((name): [string, string] => [name, `Through the relay ${name}`]);
  if (names.length === 0) return [];
  return [
    { name: "proxy", label: "Send requests", kind: "select", width: "half", options: [["", "Directly"], ...names] },
  ];
}

const SITE_SCOPE: Field[] = [
  {
    name: "include",
    label: "Only these",
    kind: "lines",
    width: "half",
    placeholder: "/blog/",
    hint: "Empty means the whole site.",
  },
  EXCLUDE,
  { name: "max_depth", label: "Most clicks from the start", kind: "number", placeholder: "No limit" },
  { name: "subdomains", label: "Treat subdomains as part of the site", kind: "check", width: "half" },
  { name: "sitemaps", label: "Read sitemaps", kind: "check", width: "half" },
];

const CHECKS: Field[] = [
  { name: "assets", label: "Check images, scripts and styles", kind: "check", width: "half" },
  { name: "external_links", label: "Check external links", kind: "check", width: "half" },
];

const REQUESTS: Field[] = [
  { name: "concurrency", label: "Requests in flight", kind: "number", width: "third", hint: "1 to 32." },
  { name: "timeout_s", label: "Timeout, seconds", kind: "number", width: "third", hint: "At most 20." },
  {
    name: "retry_after_cap_s",
    label: "Longest Retry-After, seconds",
    kind: "number",
    width: "third",
    hint: "At most 3,600.",
  },
  { name: "user_agent", label: "User agent", kind: "text" },
  { name: "robots_token", label: "Name in robots.txt", kind: "text", width: "half" },
];

const STAGING: Field[] = [
  {
    name: "staging_for",
    label: "Stands in for",
    kind: "text",
    placeholder: "https://www.example.com",
    hint: "The production site. Links to it count as this site’s, and a site-wide noindex silences no rule.",
  },
  {
    name: "robots_txt",
    label: "robots.txt to use instead",
    kind: "prose",
    hint: "Obeyed and audited in place of the site’s own.",
  },
];

const AUDIT: Field[] = [
  {
    name: "extract",
    label: "Extract",
    kind: "pairs",
    width: "half",
    placeholder: "price: .price\nimage: img.hero@src",
    hint: "A name and a CSS selector on each line.",
  },
  {
    name: "ignore",
    label: "Waive findings",
    kind: "lines",
    width: "half",
    placeholder: "title_missing /print/",
    hint: "A rule on each line, and a pattern if it is only for some URLs.",
    readLine(line) {
      const [rule, ...pattern] = line.split(/\s+/);
      return { rule, pattern: pattern.join(" ") || undefined };
    },
  },
];

/** Every option of a crawl but what it starts from. */
export const optionGroups = (settings: Settings, mode: CrawlOptions["mode"]): FieldGroup[] => [
  { fields: [RATE, MAX_PAGES, MAX_DURATION] },
  { title: "What to crawl", fields: mode === "site" ? [...SITE_SCOPE, ...CHECKS] : CHECKS },
  { title: "How to ask", fields: [...REQUESTS, ...proxyFields(settings)] },
  { title: "Passwords and staging sites", fields: [...CREDENTIALS, ...STAGING] },
  { title: "Extraction and waivers", fields: AUDIT },
];
