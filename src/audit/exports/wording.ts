import { counted } from "../../platform/wording";

/** From ISO 8601 to "2030-03-05 07:00:00". */
export const formatTime = (iso: string) => iso.slice(0, 19).replace("T", " ");

export const formatRate = (rate: number) => `${counted(Number(rate.toPrecision(3)), "request")} a second`;
