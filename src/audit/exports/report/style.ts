/** Inlined, with system fonts only, so that the report is one file that needs no network. */
export const STYLE = `
:root { --ink: #1c2430; --soft: #586273; --line: #dde1e7; --wash: #f5f6f8; --link: #1d4f91;
  --error: #b3261e; --warning: #96590a; --notice: #3b5f8a; --good: #1e7046; --tone: var(--soft);
  --serif: "Iowan Old Style", "Palatino Linotype", Palatino, Georgia, serif; }
.error { --tone: var(--error); } .warning { --tone: var(--warning); }
.notice { --tone: var(--notice); } .good { --tone: var(--good); }
* { box-sizing: border-box; print-color-adjust: exact; -webkit-print-color-adjust: exact; }
html { background: #eceef1; font-size: 15px; }
body { max-width: 60rem; margin: 2rem auto; padding: 3.5rem 4rem; background: #fff; color: var(--ink);
  border-top: .4rem solid var(--ink); font-family: system-ui, "Segoe UI", Roboto, sans-serif; line-height: 1.5; }
h1, h2, h3, p, ul, dl, dd { margin: 0; }
h1, h2, .figure dd { font-family: var(--serif); font-weight: 600; line-height: 1.15; }
h1 { font-size: 2.6rem; margin: .3rem 0 .5rem; overflow-wrap: anywhere; }
h2 { font-size: 1.55rem; margin: 2.6rem 0 .9rem; padding-bottom: .4rem; border-bottom: 2px solid var(--ink); }
h3 { font-size: 1.1rem; }
h2, h3, .lead { break-after: avoid; }
a { color: var(--link); text-decoration: none; } a:hover { text-decoration: underline; }
code { font: .82rem ui-monospace, Menlo, Consolas, monospace; color: var(--soft); }
.label, th, dt { font-size: .72rem; font-weight: 600; letter-spacing: .07em; text-transform: uppercase; color: var(--soft); }
.soft, .lead { color: var(--soft); } .lead { margin-bottom: .8rem; } .small { font-size: .87rem; }

.coverage { padding: 1rem 1.25rem; border-left: .3rem solid var(--tone); background: var(--wash); break-inside: avoid; }
.coverage h3 { color: var(--tone); } .coverage ul { padding-left: 1.1rem; margin: .4rem 0; overflow-wrap: anywhere; }
.figures { display: grid; grid-template-columns: repeat(4, 1fr); gap: 1.25rem; margin: 1.5rem 0; }
.figure { border-top: 2px solid var(--tone); padding-top: .5rem; }
.figure dd { font-size: 2.2rem; color: var(--tone); font-variant-numeric: lining-nums; }
.stack { display: flex; gap: 2px; height: .8rem; margin: .4rem 0 .5rem; }
.stack span { min-width: 4px; background: var(--tone); }
.legend { display: flex; flex-wrap: wrap; gap: .1rem 1.25rem; padding: 0; list-style: none; font-size: .87rem; }
.dot::before { content: ""; display: inline-block; width: .6em; height: .6em; margin-right: .45em; border-radius: 50%;
  background: var(--tone); }

table { width: 100%; border-collapse: collapse; table-layout: fixed; }
th, td { padding: .38rem .75rem .38rem 0; border-bottom: 1px solid var(--line); text-align: left; vertical-align: top;
  overflow-wrap: anywhere; }
tr { break-inside: avoid; }
.count { width: 5rem; text-align: right; font-variant-numeric: tabular-nums; }
.narrow { width: 8rem; } .share { width: 22%; padding-right: 0; vertical-align: middle; }
.share span { display: block; min-width: 3px; height: .5rem; background: var(--tone); }
.severity { color: var(--tone); font-weight: 600; }
.advice code { color: inherit; }
.examples { font-size: .87rem; } .examples + p { margin-top: .4rem; break-before: avoid; }
.tag { margin-left: .5rem; padding: .05rem .45rem; border: 1px solid var(--soft); border-radius: 1rem; color: var(--soft);
  font-size: .72rem; font-weight: 400; white-space: nowrap; }

.rule { margin: 1.4rem 0 2rem; break-inside: avoid; }
.rule header { display: flex; justify-content: space-between; align-items: baseline; gap: 1rem; padding: .45rem .8rem;
  border-left: .3rem solid var(--tone); background: var(--wash); }
.rule header strong { color: var(--tone); white-space: nowrap; }
.advice { display: grid; grid-template-columns: 1fr 1fr; gap: 1.75rem; margin: .8rem 0; }
details { border-bottom: 1px solid var(--line); break-inside: avoid; }
details[open] { padding-bottom: 1rem; }
summary { padding: .45rem 0; cursor: pointer; overflow-wrap: anywhere; }
summary strong { float: right; margin-left: 1rem; font-variant-numeric: tabular-nums; }
summary code { margin-left: .6rem; }
.method { display: grid; grid-template-columns: 9rem 1fr; gap: .35rem 1rem; align-items: baseline; margin-bottom: 1rem;
  overflow-wrap: anywhere; break-inside: avoid; }

@media screen and (max-width: 44rem) {
  body { margin: 0; padding: 1.5rem 1rem; } h1 { font-size: 1.9rem; }
  .figures { grid-template-columns: 1fr 1fr; } .advice, .method { grid-template-columns: 1fr; gap: .5rem; }
  .share { display: none; } .narrow { width: 6.5rem; }
}
@page { margin: 16mm 16mm 18mm;
  @bottom-right { content: counter(page) " / " counter(pages); font: 8pt system-ui, sans-serif; color: #586273; } }
@media print {
  html { background: none; font-size: 9.5pt; }
  body { max-width: none; margin: 0; padding: 1.5rem 0 0; }
  summary { list-style: none; } .screen { display: none; }
}
`;
