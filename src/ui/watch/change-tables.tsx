import { parseInput } from "../../platform/problem";
import { findingChangeQuery, listFindingChanges } from "../../watch/changes/findings";
import type { Pair } from "../../watch/changes/pair";
import { listUrlChanges, type UrlChange, urlChangeQuery } from "../../watch/changes/urls";
import { RuleLink, SEVERITY, Uncertain } from "../audit/finding-parts";
import { UrlLink } from "../crawl/url-status";
import { Badge, type Status } from "../parts/blocks";
import { Chips, chooseBy, Pager } from "../parts/navigation";
import { Table } from "../parts/table";
import { filtersOf, type PageContext, pagingOf } from "../router";

const not_rechecked: Status = { tone: "quiet", label: "Not rechecked" };

const FINDING_CHANGES = {
  new: { tone: "bad", label: "New" },
  fixed: { tone: "good", label: "Fixed" },
  not_rechecked,
} as const;

const PAGE_CHANGES = {
  added: { tone: "good", label: "Added" },
  changed: { tone: "warn", label: "Changed" },
  removed: { tone: "bad", label: "Removed" },
  not_rechecked,
} as const;

const emptyText = (next: string | null) =>
  next ? "Nothing differs in this stretch. There is more on the next page." : "Nothing differs.";

export async function tabulateFindingChanges(c: PageContext, { earlier, later }: Pair) {
  const query = parseInput(findingChangeQuery, {
    ...filtersOf(c, "change", "severity", "rule"),
    ...pagingOf(c),
    since: earlier.id,
  });
  const { items, next_cursor } = await listFindingChanges(c.env, later.id, query);
  return (
    <>
      <div class="heading">
        <Chips label="Kind of change" choices={chooseBy(c, "change", FINDING_CHANGES)} />
        <Chips label="Severity" choices={chooseBy(c, "severity", SEVERITY)} />
      </div>
      <Table
        rows={items}
        empty={emptyText(next_cursor)}
        columns={[
          {
            label: "Change",
            fit: "tight",
            isPlain: true,
            cell: ({ change }) => <Badge {...FINDING_CHANGES[change]} />,
          },
          {
            label: "Rule",
            isPlain: true,
            cell: ({ rule, severity }) => (
              <>
                <RuleLink crawl={later} rule={rule} />
                <small>{SEVERITY[severity].label}</small>
              </>
            ),
          },
          {
            label: "URL",
            fit: "wide",
            cell: ({ url, message, certain }) => (
              <>
                <UrlLink crawl={later} url={url} /> {!certain && <Uncertain />}
                <small>{message}</small>
              </>
            ),
          },
        ]}
      />
      <Pager c={c} next={next_cursor} />
    </>
  );
}

function Differences({ fields, before, after, status, change }: UrlChange) {
  if (fields.length === 0) return status === null || change === "added" ? null : <>It answers {status}.</>;
  return (
    <>
      {fields.map((field) => (
        <div>
          <span class="soft">{field.replace("_", " ")}:</span>{" "}
          {field === "main_text" ? (
            "rewritten"
          ) : (
            <>
              <del>{before[field] ?? "none"}</del> → {after[field] ?? "none"}
            </>
          )}
        </div>
      ))}
    </>
  );
}

export async function tabulatePageChanges(c: PageContext, { earlier, later }: Pair) {
  const query = parseInput(urlChangeQuery, { ...filtersOf(c, "change"), ...pagingOf(c), since: earlier.id });
  const { items, next_cursor } = await listUrlChanges(c.env, later.id, query);
  return (
    <>
      <Chips label="Kind of change" choices={chooseBy(c, "change", PAGE_CHANGES)} />
      <Table
        rows={items}
        empty={emptyText(next_cursor)}
        columns={[
          { label: "Change", fit: "tight", isPlain: true, cell: ({ change }) => <Badge {...PAGE_CHANGES[change]} /> },
          {
            label: "URL",
            fit: "wide",
            cell: ({ url, status }) => <UrlLink crawl={status === null ? earlier : later} url={url} />,
          },
          { label: "What differs", fit: "wide", cell: Differences },
        ]}
      />
      <Pager c={c} next={next_cursor} />
    </>
  );
}
