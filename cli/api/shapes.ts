// The API's answers, as far as the command reads them. The Worker's own types need its runtime's globals.
import type { CrawlView } from "../../src/crawl/view";

export type Crawl = CrawlView;

/** The gravest first. */
export const SEVERITIES = ["error", "warning", "notice"] as const;
export type Severity = (typeof SEVERITIES)[number];

export interface Finding {
  rule: string;
  severity: Severity;
  url: string;
  message: string;
  certain: boolean;
}

export interface RedirectVerdict {
  from: string;
  to: string;
  final_url: string | null;
  verdict: string;
}

export interface JournalEntry {
  position: number;
  at: string;
  event: string;
  message: string;
}

export interface UrlChange {
  url: string;
  change: string;
  fields?: string[] | null;
}

export interface FindingChange extends Pick<Finding, "rule" | "severity" | "url"> {
  change: string;
}

export interface Rejection {
  url: string;
  reason: string;
  line?: number;
}

export interface Queued {
  queued: number;
  rejected_count: number;
  rejected: Rejection[];
}

export interface Fill extends Queued {
  source: string;
  state: "running" | "finished" | "failed";
  /** Why a part of the source was not read. */
  problems: string[];
}

export interface Site {
  id: string;
  origin: string;
  key: string;
  key_location: string;
  key_state: "verified" | "wrong" | "unknown";
  key_advice: string;
  pending: number;
  accepted: number;
  rejected: number;
  draining: boolean;
  stuck_reason: string | null;
  fills: Fill[];
}

export interface Submission {
  at: string;
  url_count: number;
  attempts: { endpoint: string; meaning: string }[];
  accepted_by: string | null;
  advice: string;
}
