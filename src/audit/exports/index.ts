import { getCrawl } from "../../crawl/crawls";
import { getDiagnostics } from "../../crawl/diagnostics";
import { getPace } from "../../crawl/progress";
import type { CrawlView } from "../../crawl/view";
import { csvResponse } from "../../platform/csv";
import { downloadResponse } from "../../platform/download";
import { Problem } from "../../platform/problem";
import { readSummary } from "../summary";
import { hostNote } from "./host-note";
import { brokenLinksTable, linksTable } from "./link-tables";
import { mapPages } from "./pages";
import { gatherReport } from "./report/contents";
import { renderReport } from "./report/document";
import { sitemapXml, xmlComment } from "./sitemap";
import { findingsTable, redirectsTable, type Table, urlPages, urlsTable } from "./tables";

export const EXPORT_NAMES = [
  "urls.csv",
  "findings.csv",
  "links.csv",
  "broken-links.csv",
  "redirects.csv",
  "urls.ndjson",
  "sitemap.xml",
  "report.html",
  "host-note.txt",
] as const;

type ExportName = (typeof EXPORT_NAMES)[number];

const NUMBERED = /^(links|broken-links|sitemap)-([1-9]\d{0,3})(\.\w+)$/;

function parseName(asked: string): { name: ExportName; part?: number } {
  const [, stem, part, extension] = NUMBERED.exec(asked) ?? [];
  const name = EXPORT_NAMES.find((each) => each === (part ? `${stem}${extension}` : asked));
  if (!name) throw new Problem(404, "not_found", `There is no such export. There are ${EXPORT_NAMES.join(", ")}.`);
  return part ? { name, part: Number(part) } : { name };
}

/** An empty list of findings must never be mistaken for a clean result. */
function checkAvailable(name: ExportName, crawl: CrawlView, isAnalysed: boolean): void {
  const listsFindings = name === "findings.csv" || name === "broken-links.csv";
  if (crawl.state === "running" && (listsFindings || name === "report.html")) {
    throw new Problem(409, "still_running", `${name} needs the findings. Wait for the crawl to end, or stop it.`);
  }
  if (listsFindings && !isAnalysed) {
    throw new Problem(409, "nothing_to_export", "The crawl was not analysed, so it has no findings.");
  }
  if (name === "redirects.csv" && crawl.options.mode !== "redirect_map") {
    throw new Problem(409, "nothing_to_export", "The crawl has no redirect map. Its redirects are in urls.csv.");
  }
}

/**
 * One of `EXPORT_NAMES`, or a numbered part such as `sitemap-2.xml`, as an attachment. `serviceUrl` is any URL of this
 * service: the host note tells from it how Andante's requests can be recognised.
 */
export async function exportCrawl(env: Env, crawlId: string, asked: string, serviceUrl: string): Promise<Response> {
  const { name, part } = parseName(asked);
  const crawl = await getCrawl(env, crawlId);
  const readGeneration = async () => (await readSummary(env.DB, crawlId))?.generation;
  const generation = await readGeneration();
  checkAvailable(name, crawl, generation !== undefined);

  // Rows that were deleted or replaced on the way would otherwise just be missing.
  async function* unchanged<Piece>(pieces: AsyncIterable<Piece> | Piece[]) {
    yield* pieces;
    const { state } = await getCrawl(env, crawlId);
    if (crawl.state !== "running" && (state === "running" || (await readGeneration()) !== generation)) {
      throw new Problem(409, "crawl_changed", "The crawl was resumed during the download. Download it again.");
    }
  }

  // The index of a sitemap names its parts, so those keep their names.
  const fileName = name === "sitemap.xml" ? asked : `${new URL(crawl.url).hostname}-${asked}`;
  const csv = ({ columns, pages }: Table) => csvResponse(fileName, columns, unchanged(pages));
  const text = (contentType: string, pieces: AsyncIterable<string> | string[], breakOff = (notice: string) => notice) =>
    downloadResponse({ fileName, contentType, breakOff }, unchanged(pieces));

  switch (name) {
    case "urls.csv":
      return csv(urlsTable(env, crawl));
    case "findings.csv":
      return csv(findingsTable(env, crawl));
    case "links.csv":
      return csv(await linksTable(env.DB, crawlId, part));
    case "broken-links.csv":
      return csv(await brokenLinksTable(env.DB, crawlId, part));
    case "redirects.csv":
      return csv(redirectsTable(env, crawl));
    case "urls.ndjson": {
      const lines = mapPages(urlPages(env, crawl), (urls) => urls.map((url) => `${JSON.stringify(url)}\n`).join(""));
      return text("application/x-ndjson", lines);
    }
    case "sitemap.xml":
      return text("application/xml", sitemapXml(env.DB, crawl, part), xmlComment);
    case "report.html":
      return text("text/html", [await renderReport(await gatherReport(env, crawl))]);
    case "host-note.txt": {
      const [diagnostics, pace] = await Promise.all([getDiagnostics(env, crawlId), getPace(env, crawlId)]);
      return text("text/plain", [hostNote(crawl, diagnostics, pace, serviceUrl, Date.now())]);
    }
  }
}
