import { Cron } from "croner";

const EVERY_MINUTE = "* * * * *";

/** Does what Cloudflare does for `[triggers]`, which a local runtime leaves undone. Returns a function that stops it. */
export function fireTriggers(url: string, crons: string[]): () => void {
  async function fire(cron: string): Promise<void> {
    // A trigger that is missed while the runtime ends is made up for by the next one, as in production.
    await fetch(`${url}/cdn-cgi/handler/scheduled?${new URLSearchParams({ cron })}`)
      .then((reply) => reply.text())
      .catch(() => {});
  }

  // The local queue lives in memory, so a restart loses its messages. This sweep revives the work at once.
  void fire(EVERY_MINUTE);
  const timers = crons.map((cron) => new Cron(cron, { utcOffset: 0 }, () => fire(cron)));
  return () => {
    for (const timer of timers) timer.stop();
  };
}
