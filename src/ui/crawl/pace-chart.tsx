import { SECOND_MS } from "../../platform/time";
import { counted } from "../../platform/wording";
import { percent } from "../parts/bars";
import { clockOf, duration } from "../parts/time";
import { rateOf } from "./standing";
import type { Timeline } from "./timeline";

const TICK_SECONDS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21_600, 43_200, 86_400, 604_800];
const MOST_TICKS = 7;
// Narrower than these shares of the width, a hold has no room for its label: at all, and on a phone.
const LABELLED_HOLD = 0.07;
const WIDE_HOLD = 0.28;

/** A round distance between lines, so that about five of them, like a staff, reach `highest`. */
function spacingFor(highest: number): number {
  const magnitude = 10 ** Math.floor(Math.log10(highest / 4));
  return magnitude * ([1, 1.25, 1.5, 2, 2.5, 3, 4, 5].find((each) => each * magnitude * 4 >= highest) ?? 10);
}

function TimeAxis({ lengthMs }: { lengthMs: number }) {
  const tickMs = (TICK_SECONDS.find((each) => each * SECOND_MS * MOST_TICKS >= lengthMs) ?? 0) * SECOND_MS || lengthMs;
  const ticks = Array.from({ length: Math.floor((lengthMs * 0.97) / tickMs) + 1 }, (_, index) => index * tickMs);
  return (
    <g>
      {ticks.map((ms, index) => (
        <text class={index % 2 ? "minor" : undefined} x={percent(ms / lengthMs)} y="100%" dy="20" text-anchor="middle">
          {ms === 0 ? "0" : duration(ms)}
        </text>
      ))}
    </g>
  );
}

const Holds = ({ holds }: Pick<Timeline, "holds">) => (
  <g>
    {holds.map(({ left, right, from, to }) => (
      <g>
        <rect class="hold" x={percent(left)} width={percent(right - left)} height="100%">
          <title>Held for {duration(to - from)}</title>
        </rect>
        {right - left > LABELLED_HOLD && (
          <text
            class={`hold-label ${right - left < WIDE_HOLD ? "minor" : ""}`}
            x={percent((left + right) / 2)}
            y="17"
            text-anchor="middle"
          >
            {duration(to - from)} hold
          </text>
        )}
      </g>
    ))}
  </g>
);

function describe({ levels, refusals, holds, lengthMs }: Timeline): string {
  const ceilings = [...new Set(levels.map(({ rate }) => rateOf(rate)))].join(", then ");
  return `Requests a second over ${duration(lengthMs)}. The ceiling was ${ceilings}. ${counted(refusals.length, "refusal")} with 429, and ${counted(holds.length, "hold")}.`;
}

/** Places are percentages, so the chart stretches to any width while its text keeps its size. */
export function PaceChart({ timeline }: { timeline: Timeline }) {
  const { levels, bars, holds, refusals, moments, lengthMs } = timeline;
  const spacing = spacingFor(Math.max(...[...levels, ...bars].map(({ rate }) => rate)));
  const y = (rate: number) => 1 - rate / (spacing * 4);
  const ceiling = levels.map(({ x, rate }, index) => `${index ? `H${x.toFixed(4)}V` : "M0 "}${y(rate).toFixed(4)}`);
  return (
    <figure>
      <div class="plot">
        <svg role="img" aria-label={describe(timeline)}>
          {[0, 1, 2, 3, 4].map((line) => (
            <g>
              <line class="rule" x2="100%" y1={percent(1 - line / 4)} y2={percent(1 - line / 4)} />
              <text x="-9" y={percent(1 - line / 4)} dy="4" text-anchor="end">
                {rateOf(line * spacing)}
              </text>
            </g>
          ))}
          <TimeAxis lengthMs={lengthMs} />
          <Holds holds={holds} />
          <g class="measured">
            {bars.map(({ left, right, rate }) => (
              <rect
                x={percent(left)}
                width={percent((right - left) * 0.86)}
                y={percent(y(rate))}
                height={percent(1 - y(rate))}
                rx="1.5"
              >
                <title>{rateOf(rate)} a second</title>
              </rect>
            ))}
          </g>
          <g class="moment">
            {moments.map(({ x, label }) => (
              <g>
                <line x1={percent(x)} x2={percent(x)} y1="-4" y2="100%" />
                <text x={percent(x)} y="-10" dx={x > 0.8 ? -6 : 0} text-anchor={x > 0.8 ? "end" : "start"}>
                  {label}
                </text>
              </g>
            ))}
          </g>
          <svg viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden="true">
            <path class="ceiling" d={`${ceiling.join("")}H1`} />
          </svg>
          <g class="step">
            {levels
              .filter(({ isStep }) => isStep)
              .map(({ x, rate }, index, steps) => (
                <g>
                  <circle cx={percent(x)} cy={percent(y(rate))} r="3.5" />
                  <text
                    class={index < steps.length - 1 ? "minor" : undefined}
                    x={percent(x)}
                    y={percent(y(rate))}
                    dx="7"
                    dy="-6"
                  >
                    {rateOf(rate)}
                  </text>
                </g>
              ))}
          </g>
          <g class="refusal">
            {refusals.map(({ x, entry }) => (
              <line x1={percent(x)} x2={percent(x)} y1="-18" y2="-8">
                <title>{`${clockOf(entry.at)} ${entry.message}`}</title>
              </line>
            ))}
          </g>
        </svg>
      </div>
      <ul class="legend">
        <li class="key measured">Requests a second, measured</li>
        <li class="key ceiling">Ceiling</li>
        <li class="key refusal">429</li>
        <li class="key step">Step down</li>
        <li class="key hold">Hold</li>
      </ul>
    </figure>
  );
}
