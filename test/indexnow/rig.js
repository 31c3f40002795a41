// Runs the Worker's handlers by hand: jobs wait in a list, and each invocation's use of D1 is metered, or cut off.
import {
  createExecutionContext,
  createMessageBatch,
  createScheduledController,
  waitOnExecutionContext,
} from "cloudflare:test";
import { env } from "cloudflare:workers";
import worker from "../../src/worker";
import { BASE } from "../kit/service";

/** With `crash`, call number `crash.at` and all after it fail; that one commits first if `crash.hasCommitted`. */
function meteredDatabase(usage, crash) {
  async function send(statements) {
    const call = ++usage.calls;
    if (call > crash?.at || (call === crash?.at && !crash.hasCommitted)) throw new Error("Crashed");
    const results = await env.DB.batch(statements.map(({ sql, values }) => env.DB.prepare(sql).bind(...values)));
    if (call === crash?.at) throw new Error(crash.isPassing ? "Network connection lost." : "Crashed");
    for (const { meta } of results) {
      usage.read += meta.rows_read;
      usage.written += meta.rows_written;
    }
    return results;
  }
  const batch = (statements) =>
    send(statements).catch((error) => {
      // A passing fault is retried, and the database is well again by then.
      if (crash?.isPassing) crash = undefined;
      throw error;
    });
  function statement(sql, values = []) {
    usage.largestValue = Math.max(usage.largestValue, ...values.map((value) => String(value).length));
    const all = async () => (await batch([{ sql, values }]))[0];
    const first = async (column) => {
      const [row] = (await all()).results;
      return (column ? row?.[column] : row) ?? null;
    };
    return { sql, values, all, first, run: all, bind: (...bound) => statement(sql, bound) };
  }
  return { prepare: (sql) => statement(sql), batch };
}

export function openRig() {
  const jobs = [];
  const usages = [];
  const JOBS = { sendBatch: async (messages) => jobs.push(...messages) };

  async function invoke(handler, input, crash) {
    const usage = { calls: 0, read: 0, written: 0, largestValue: 0 };
    const context = createExecutionContext();
    const result = await worker[handler](input, { ...env, JOBS, DB: meteredDatabase(usage, crash) }, context);
    await waitOnExecutionContext(context);
    usages.push(usage);
    return result;
  }

  const fire = (cron, scheduledTime) => invoke("scheduled", createScheduledController({ cron, scheduledTime }));

  function run({ body }, crash) {
    return invoke(
      "queue",
      createMessageBatch("jobs", [{ id: "job", timestamp: new Date(), attempts: 1, body }]),
      crash,
    );
  }

  return {
    jobs,
    run,
    hour: () => fire("0 * * * *", Date.now()),
    sweep: (minutes = 5) => fire("* * * * *", Date.now() + minutes * 60_000),
    call(method, path, body) {
      const headers = { authorization: `Bearer ${env.API_TOKEN}`, "content-type": "application/json" };
      return invoke("fetch", new Request(BASE + path, { method, headers, body: JSON.stringify(body) }));
    },
    /** Runs jobs, whatever their delay, until none is left. */
    async runAll() {
      while (jobs.length > 0) await run(jobs.shift());
    },
    /** What the invocations since the last call have used: rows in all, and the most that any one asked of D1. */
    takeUsage() {
      const taken = usages.splice(0);
      const total = (name) => taken.reduce((sum, usage) => sum + usage[name], 0);
      const most = (name) => Math.max(...taken.map((usage) => usage[name]));
      return {
        read: total("read"),
        written: total("written"),
        calls: most("calls"),
        largestValue: most("largestValue"),
      };
    },
  };
}
