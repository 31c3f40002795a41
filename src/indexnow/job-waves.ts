import { type Job, sendJobs } from "../platform/jobs";

const MIN_WAVE_SIZE = 25;
// Well within a lease, after which a job that has not run is taken for lost.
const MAX_WAVES = 30;

/** Spreads many sites' jobs over some seconds: they share the endpoints, one sending address and an isolate's memory. */
export async function sendInWaves(env: Env, jobs: Job[]): Promise<void> {
  const size = Math.max(MIN_WAVE_SIZE, Math.ceil(jobs.length / MAX_WAVES));
  for (let wave = 0; wave * size < jobs.length; wave++) {
    await sendJobs(env, jobs.slice(wave * size, (wave + 1) * size), wave);
  }
}
