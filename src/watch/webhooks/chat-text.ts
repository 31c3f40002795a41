const MAX_CHARS = 300;

// Mentions, links and markup in Slack, Discord, Mattermost and Teams all need one of these.
const ACTIVE = /[<>@`[\]]|:(?=\/\/)|&(?=#?\w+;)/g;
const FULLWIDTH_OFFSET = 0xfee0;

/** Text from a site or a user, as one code span in which a chat can find nothing to act on. */
export function inert(text: string): string {
  const characters = [...text.replace(/[\s\p{C}]+/gu, " ").trim()];
  const short = characters.slice(0, MAX_CHARS).join("") + (characters.length > MAX_CHARS ? "…" : "");
  return `\`${short.replace(ACTIVE, (mark) => String.fromCharCode(mark.charCodeAt(0) + FULLWIDTH_OFFSET)) || " "}\``;
}
