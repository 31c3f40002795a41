// Runs the simulation of faults over many seeds: `seeds.js [first] [last]`. One seed alone also lists its requests.
import { runSeed } from "../simulation/faults/story";
import { loadWorker } from "../simulation/platform/worker";

const [first = 1, last = process.argv[2] ? first : 1000] = process.argv.slice(2).map(Number);
const worker = await loadWorker();
const totals = { seeds: 0, "seeds that failed": 0, "seeds that gave up on a URL": 0, requests: 0 };

for (let seed = first; seed <= last; seed++) {
  const { complaints, hasGivenUp, struck, hits } = await runSeed(worker, seed);
  for (const { at, origin, path, status = "no answer", headers } of first === last ? hits : []) {
    console.log(new Date(at).toISOString(), headers["user-agent"].split(" ")[0], origin + path, status);
  }
  if (complaints.length > 0) console.log([`Seed ${seed} failed:`, ...complaints.slice(0, 5)].join("\n  "));
  const counts = {
    seeds: 1,
    "seeds that failed": Number(complaints.length > 0),
    "seeds that gave up on a URL": Number(hasGivenUp),
    requests: hits.length,
    ...struck,
  };
  for (const [name, count] of Object.entries(counts)) totals[name] = (totals[name] ?? 0) + count;
}

const { user, system } = process.cpuUsage();
console.table({ ...totals, "seconds of CPU": Math.round((user + system) / 1e6) });
process.exitCode = Number(totals["seeds that failed"] > 0);
