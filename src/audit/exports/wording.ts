import { counted } from "../../platform/wording";

/** These say nothing of the page, so they are never told as errors. */
export const REFUSAL_STATUSES = ["401", "403", "429", "430", "999"];

/** From ISO 8601 to "2030-03-05 07:00:00". */
export const formatTime = (iso: string) => iso.slice(0, 19).replace("T", " ");

export const formatRate = (rate: number) => `${counted(Number(rate.toPrecision(3)), "request")} a second`;
