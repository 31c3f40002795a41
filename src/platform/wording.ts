// Many times faster than `toLocaleString`, which an analysis would call for most findings.
export const figure: (count: number) => string = new Intl.NumberFormat("en").format;

/** `agree(count, "is", "are")`. */
export const agree = (count: number, one: string, many: string) => (count === 1 ? one : many);

/** "1 URL", "1,200 URLs". */
export const counted = (count: number, noun: string, plural = `${noun}s`) =>
  `${figure(count)} ${agree(count, noun, plural)}`;

/** The first `maxChars` of a longer text, and an ellipsis. */
export const shorten = (text: string, maxChars: number) =>
  text.length > maxChars ? `${text.slice(0, maxChars)}…` : text;
