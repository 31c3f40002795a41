import { whole } from "./figures.js";

const WIDTH = 640;
const LEFT = 170;
const LONGEST = 410;
const TOP = 48;
const ROW = 34;

/** Horizontal bars, longest first, on a ground of their own so that they read on a dark page too. */
export function barChart(title, bars) {
  const sorted = bars.toSorted((a, b) => b.value - a.value);
  const height = TOP + sorted.length * ROW + 10;
  const rows = sorted.map(({ name, value, isOwn }, index) => {
    const length = Math.round((value / sorted[0].value) * LONGEST);
    const y = TOP + index * ROW;
    return `  <text x="${LEFT - 10}" y="${y + 17}" text-anchor="end">${name}</text>
  <rect x="${LEFT}" y="${y}" width="${length}" height="24" rx="2" fill="${isOwn ? "#1f6f5c" : "#aab2b8"}"/>
  <text x="${LEFT + length + 8}" y="${y + 17}">${whole(value)}</text>`;
  });
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" role="img" font-family="sans-serif" font-size="14" fill="#1c2326">
  <title>${title}</title>
  <rect width="${WIDTH}" height="${height}" rx="6" fill="#fff"/>
  <text x="16" y="28" font-weight="bold">${title}</text>
${rows.join("\n")}
</svg>
`;
}
