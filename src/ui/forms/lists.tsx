// A list of URLs comes as a file or as pasted text, and one reader takes both.
import { invalidField } from "../../platform/problem";
import { figure } from "../../platform/wording";
import { Table } from "../parts/table";
import type { Field } from "./field";
import type { Submission } from "./submission";

const MAX_REJECTED_SHOWN = 100;

export const listFields = (placeholder: string): Field[] => [
  {
    name: "file",
    label: "A text or CSV file",
    kind: "file",
    hint: "As a spreadsheet saves it. Columns are found by what they hold.",
  },
  { name: "list", label: "Or paste the lines", kind: "prose", placeholder },
];

export function listOf({ file, values }: Submission): NonNullable<Submission["file"]> {
  const pasted = values.list?.trim() ? values.list : null;
  if (file && pasted) throw invalidField("list", "give either a file or pasted lines, not both");
  if (file) return file;
  if (!pasted) throw invalidField("file", "choose one, or paste the lines below");
  return { bytes: new TextEncoder().encode(pasted), contentType: "text/plain; charset=utf-8" };
}

interface RejectedProps {
  rejected: { url: string; reason: string; line?: number | undefined }[];
  count: number;
}

export function RejectedTable({ rejected, count }: RejectedProps) {
  const shown = rejected.slice(0, MAX_REJECTED_SHOWN);
  return (
    <>
      <Table
        rows={shown}
        columns={[
          { label: "As given", fit: "wide", cell: ({ url }) => <code>{url}</code> },
          { label: "Why", fit: "wide", cell: ({ reason, line }) => (line ? `Line ${line}: ${reason}` : reason) },
        ]}
      />
      {count > shown.length && <small>And {figure(count - shown.length)} more.</small>}
    </>
  );
}
