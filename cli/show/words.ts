/** How the user ran this. In a checkout there is no `andante` on the path. */
export const COMMAND = process.env.npm_lifecycle_script === "node cli/andante.js" ? "npm run andante --" : "andante";

/** The time of day of an ISO time, which is in UTC. */
export const clock = (isoTime: string) => isoTime.slice(11, 19);

export const dayAndTime = (isoTime: string) => `${isoTime.slice(0, 10)} ${isoTime.slice(11, 16)}`;

/** Safe to paste into a POSIX shell. */
export const shellWord = (word: string) =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
