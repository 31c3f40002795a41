import Papa from "papaparse";
import { downloadResponse } from "./download";

export type CsvRow = (string | number | boolean | null | undefined)[];

// Without it, Excel reads UTF-8 as the system's code page.
const BOM = "\uFEFF";

// papaparse's own pattern misses a formula with a line break in it, and one behind spaces.
const FORMULA = /^[\t\r]|^\s*[=+\-@]/;
// Where the list separator is a semicolon, a spreadsheet splits there whatever the quotes say.
const FORMULA_AFTER_SEPARATOR = /([;\t\r\n])(?=[ "]*[=+\-@])/g;

function toLines(rows: CsvRow[]): string {
  const cells = rows.map((row) =>
    row.map((cell) => (typeof cell === "string" ? cell.replace(FORMULA_AFTER_SEPARATOR, "$1'") : cell)),
  );
  return rows.length > 0 ? `${Papa.unparse(cells, { newline: "\r\n", escapeFormulae: FORMULA })}\r\n` : "";
}

/** Streams pages of rows as a file that opens correctly in a spreadsheet, and in which no cell runs as a formula. */
export function csvResponse(fileName: string, columns: string[], pages: AsyncIterable<CsvRow[]>): Promise<Response> {
  async function* lines() {
    // Held back until the first page is read, so that an export that cannot start is answered with a problem.
    let header = BOM + toLines([columns]);
    for await (const rows of pages) {
      yield header + toLines(rows);
      header = "";
    }
    yield header;
  }
  return downloadResponse({ fileName, contentType: "text/csv", breakOff: (notice) => toLines([[notice]]) }, lines());
}
