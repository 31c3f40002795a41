// Tells a bot wall's page from the site's own. The markers are only what a vendor puts on the challenge itself,
// since its sensor scripts are on every page that it protects.
import type { Attributes } from "../attributes";

type Markers = [vendor: string, marker: string][];

const HEADERS: [name: string, value: RegExp][] = [
  ["cf-mitigated", /^challenge$/i],
  ["x-vercel-mitigated", /^(challenge|deny)$/i],
  ["x-amzn-waf-action", /^(challenge|captcha)$/i],
  ["sg-captcha", /^challenge$/i], // SiteGround
  ["cdn-challenge", /^true$/i], // Bunny Shield
  ["x-dd-b", /^[1-9]/], // DataDome
  // Anubis, Radware and Queue-it may send the visitor away to be challenged.
  ["location", /\/\.within\.website\/\?redir=|^https:\/\/(validate\.perfdrive\.com|[\w-]+\.queue-it\.net)\//],
];

// These three are markup that the page runs. An article can only quote them as text, so the page's length is no matter.
const IDS: Markers = [
  ["Anubis", "anubis_challenge"],
  ["Akamai", "sec-if-cpt-container"],
  ["Akamai", "sec-cpt-if"],
  ["Cloudflare", "cf-challenge-running"],
  ["HUMAN", "px-captcha"],
  ["Imunify360", "wsidchk-form"],
];
const ADDRESSES: Markers = [
  ["Anubis", "/.within.website/x/cmd/anubis/"],
  ["Akamai", "/_sec/cp_challenge/"],
  ["Amazon", "/errors/validateCaptcha"],
  ["Bunny Shield", "/.bunny-shield/assets/shield-challenge"],
  ["Cloudflare", "/orchestrate/chl_page/"],
  ["DataDome", "captcha-delivery.com/"],
  ["DDoS-Guard", "/.well-known/ddos-guard/js-challenge/"],
  ["Hostinger", "/hcdn-cgi/jschallenge"],
  ["Imperva", "/_Incapsula_Resource?CWUDNSAI="],
  ["Imperva", "/_Incapsula_Resource?SWUDNSAI="],
  ["SiteGround", "/.well-known/sgcaptcha/"],
];
const CODE: Markers = [
  ["AWS WAF", "window.gokuProps"],
  ["Cloudflare", "_cf_chl_opt"],
  ["Sucuri", "sucuri_cloudproxy_js"],
];

/** A page with this much to say is content, whatever it mentions or loads of the markers below. */
export const MAX_CHALLENGE_WORDS = 100;

const ON_A_SHORT_PAGE: Markers = [
  ...CODE,
  ["Akamai", "/_sec/verify?provider=interstitial"],
  ["Alibaba Cloud", "acw_sc__v2"],
  ["Cloudflare", "cf-browser-verification"],
  ["DataDome", "captcha-delivery.com"],
  ["Fastly", "/_fs-ch-"],
  ["Google", "google.com/recaptcha/challengepage"],
  ["HUMAN", "px-captcha"],
  ["Imunify360", "wsidchk"],
  ["Kasada", "KPSDK.scriptStart"],
  ["SiteGround", "/.well-known/sgcaptcha/"],
  ["Vercel", "/.well-known/vercel/security/"],
];
const WORDING =
  /Incapsula incident ID: ?\d|The requested URL was rejected\. Please consult with your administrator|Sucuri WebSite Firewall - Access Denied|Waiting Room powered by Cloudflare/i;
// The whole title or main heading, which also gives away the walls of vendors that are not named above.
const HEADLINE =
  /^(just a moment(\.\.\.|…)|attention required! \| cloudflare|vercel security checkpoint|crowdsec captcha|ddos-guard|pardon our interruption|radware (bot manager )?captcha( page)?|(human|bot) verification|robot check|(checking|verifying) (your browser( before .*)?|(that |if )?you are (a )?human)|(please )?(verify|confirm|making sure)( that)? you( a|['’])re (a human|human|not a (ro)?bot)|are you (a )?(human|(ro)?bot))[\s.…!?]*$/i;

const MAX_CODE_CHARS = 2000;
const LOADS = new Set(["script", "link", "iframe", "form", "meta"]);
const VENDOR_BY_ID = new Map(IDS.map(([vendor, id]) => [id, vendor]));

const describe = (found: Markers[number] | undefined) => found && `${found[0]}'s marker ${found[1]}`;

export function challengeInHeaders(headers: Headers): string | undefined {
  const [name] = HEADERS.find(([name, value]) => value.test(headers.get(name) ?? "")) ?? [];
  return name && `${name}: ${headers.get(name)?.slice(0, 50).toLowerCase()}`;
}

/** Looks for the markers that settle it whatever else the page says. */
export class ChallengeReader {
  found: string | undefined;

  open(name: string, attributes: Attributes): void {
    const { id } = attributes;
    // A heading's id is made from its text, so an article's may be a marker.
    const vendor = id !== undefined && !/^h\d$/.test(name) && VENDOR_BY_ID.get(id);
    if (vendor) this.found ??= describe([vendor, id]);
    if (!LOADS.has(name)) return;
    const { src, action, href, rel, content } = attributes;
    const address = src ?? action ?? (rel === "stylesheet" ? href : attributes["http-equiv"] && content);
    const isPolicy = name === "meta" && !/^\s*\d/.test(content ?? "");
    if (address && !isPolicy) this.found ??= describe(ADDRESSES.find(([, marker]) => address.includes(marker)));
  }

  /** Frameworks put an article's text in a script too, but as a string. */
  script(code: string): void {
    const outsideStrings = code.slice(0, MAX_CODE_CHARS).replace(/"(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\.)*'?|`[^`]*`?/g, "");
    this.found ??= describe(CODE.find(([, marker]) => outsideStrings.includes(marker)));
  }
}

/** For a page of under `MAX_CHALLENGE_WORDS`. A marker that the page shows to its readers is being written about. */
export function challengeOnShortPage(source: string, text: string, headlines: (string | null)[]): string | undefined {
  const shown = [text, ...headlines].join(" ");
  const marker = ON_A_SHORT_PAGE.find(([, each]) => source.includes(each) && !shown.includes(each));
  const wording = WORDING.exec(source)?.[0] ?? headlines.find((headline) => headline && HEADLINE.test(headline));
  return describe(marker) ?? (wording ? `the words "${wording.slice(0, 100)}"` : undefined);
}
