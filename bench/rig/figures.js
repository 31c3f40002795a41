export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

export const whole = (value) => Math.round(value).toLocaleString("en");

export const megabytes = (bytes) => `${(bytes / 1e6).toFixed(1)} MB`;

/** The median, and each run behind it. */
export const withRuns = (values, show) =>
  values.length > 1 ? `${show(median(values))} (${values.map(show).join("; ")})` : show(values[0]);

/** Runs each in turn, round after round, so that a slow spell of the machine falls on all. Gives each one's results. */
export async function takeTurns(contenders, rounds, run) {
  const results = new Map(contenders.map((contender) => [contender, []]));
  for (let round = 0; round < rounds; round++) {
    for (const contender of contenders) results.get(contender).push(await run(contender));
  }
  return results;
}

export async function repeat(rounds, run) {
  const results = [];
  while (results.length < rounds) results.push(await run());
  return results;
}
