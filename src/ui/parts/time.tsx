import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from "../../platform/time";
import { counted } from "../../platform/wording";

const DATE = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeZone: "UTC" });

export const clockOf = (at: string) => at.slice(11, 19);

export const dateTimeOf = (at: string) => `${DATE.format(new Date(at))}, ${at.slice(11, 16)}`;

/** "45 s", "2 min 30 s", "3 h 5 min", "4 days". */
export function duration(ms: number): string {
  const seconds = Math.round(ms / SECOND_MS);
  const minutes = Math.floor(seconds / 60);
  const both = (large: string, count: number, unit: string) => (count > 0 ? `${large} ${count} ${unit}` : large);
  if (seconds < 60) return `${seconds} s`;
  if (minutes < 60) return both(`${minutes} min`, seconds % 60, "s");
  if (ms < 2 * DAY_MS) return both(`${Math.floor(minutes / 60)} h`, minutes % 60, "min");
  return counted(Math.round(ms / DAY_MS), "day");
}

function distance(at: string): string {
  const ahead = Date.parse(at) - Date.now();
  const ms = Math.abs(ahead);
  if (ms < MINUTE_MS) return ahead > 0 ? "within a minute" : "just now";
  const unit = ms < HOUR_MS ? MINUTE_MS : HOUR_MS;
  const span = duration(Math.round(ms / unit) * unit);
  return ahead > 0 ? `in ${span}` : `${span} ago`;
}

export const When = ({ at }: { at: string }) => (
  <time datetime={at} title={`${dateTimeOf(at)} UTC`}>
    {distance(at)}
  </time>
);

export const DateTime = ({ at }: { at: string }) => <time datetime={at}>{dateTimeOf(at)}</time>;

export function Countdown({ until }: { until: string }) {
  const left = Math.max(0, (Date.parse(until) - Date.now()) / SECOND_MS);
  const whole = Math.ceil(left);
  return (
    <p class="countdown">
      <span data-seconds-left={left}>{`${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`}</span>
      <small>until {clockOf(until)} UTC</small>
    </p>
  );
}
