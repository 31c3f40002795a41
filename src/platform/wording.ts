export const figure = (count: number) => count.toLocaleString("en");

/** "1 URL", "1,200 URLs". */
export const counted = (count: number, noun: string) => `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;
