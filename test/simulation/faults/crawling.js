// What the users in a story do with their crawls.
import { range } from "../../kit/web";

const RECEIVER = "https://hooks.example";
const NO_LIMITS = { max_pages: 50_000, max_duration_s: 86_400 };

// A resume whose answer was lost is repeated, and finds the crawl running.
const resume = (client, crawl, changes) =>
  client.call("POST", `${crawl}/resume`, { ...NO_LIMITS, ...changes }, { tolerated: [409] });

const paceOf = (chance) => ({ rate: chance.pick([0.8, 2, 5, 10, 10, 40]), concurrency: chance.pick([1, 3, 6, 16]) });

/** Starts a crawl, perhaps within tight limits, stops and resumes it, and returns when nothing is left to fetch. */
export async function crawlWithStops({ world, client, chance, site }, agent) {
  const pace = paceOf(chance);
  const limits = chance.pick([
    {},
    {},
    {},
    { max_pages: chance.between(1, 12) },
    { max_duration_s: chance.between(1, 9) },
  ]);
  const path = await client.startCrawl({ ...site.options, ...pace, ...limits, user_agent: agent });
  for (const _ of range(chance.pick([0, 0, 1, 2]))) {
    await world.clock.sleep(chance.pick([300, 3000, 30_000]) * chance.fraction());
    await client.call("POST", `${path}/stop`);
    await client.ended(path);
    await resume(client, path, chance.happens(0.2) ? { only: ["/p/1"] } : {});
  }
  while ((await client.ended(path)).state !== "finished") await resume(client, path);
  return { path, agent, rate: pace.rate };
}

/** Asks again for what a site's passing mood kept back, and for URLs whose lease was lost three times. */
export async function mend(client, { path }, wasMoody) {
  const unanswered = await client.list(`${path}/urls`, { outcome: "network_error" });
  const { warnings } = await client.get(path);
  const hasGivenUp =
    unanswered.some(({ error }) => error.includes("was cut off 3 times")) ||
    warnings.some(({ code }) => code === "sitemap_unread");
  const retry = [...(wasMoody ? ["429", "5xx"] : []), ...(hasGivenUp ? ["network_error"] : [])];
  if (retry.length > 0) {
    await resume(client, path, { retry });
    await client.ended(path);
  }
  return hasGivenUp;
}

/** Deletes a crawl at any moment of its life. Returns the check that nothing of it is left. */
export async function crawlAndDelete({ world, client, chance, site }, agent) {
  const pace = paceOf(chance);
  const path = await client.startCrawl({ ...site.options, ...pace, user_agent: agent });
  await world.clock.sleep(chance.pick([1000, 10_000, 100_000]) * chance.fraction());
  await client.call("DELETE", path, undefined, { tolerated: [404] });
  const id = path.split("/").at(-1);

  async function check() {
    await world.clock.sleep(180_000);
    const { database, env } = world;
    const tables = database.ask(
      "SELECT t.name FROM sqlite_schema t, pragma_table_info(t.name) c WHERE c.name = 'crawl_id'",
    );
    const left = [
      ...tables.filter(({ name }) => database.ask(`SELECT 1 FROM ${name} WHERE crawl_id = ?`, [id]).length > 0),
      ...database.ask("SELECT 'crawls' AS name FROM crawls WHERE id = ?", [id]),
      ...(env.CRAWLS.hosts.get(id).storage.values.size > 0 ? [{ name: "its object" }] : []),
    ];
    return left.map(({ name }) => `A deleted crawl is still in ${name}`);
  }
  return { agent, rate: pace.rate, check };
}

/** Lets a schedule run once. Returns the check that it did so once, and that its webhook was told. */
export async function crawlOnSchedule({ world, client, chance, site }, agent) {
  const pace = paceOf(chance);
  world.sites.set(RECEIVER, () => ({ status: 204 }));
  const schedule = {
    cron: "59 0 1 1 *",
    crawl: { ...site.options, ...pace, user_agent: agent },
    webhook: { url: RECEIVER },
  };
  // Creating a schedule is not safe to repeat, so the user looks before trying again.
  while ((await client.list("/v1/schedules")).length === 0) await client.send("POST", "/v1/schedules", schedule);
  const [{ id }] = await client.list("/v1/schedules");
  const runs = `/v1/crawls?schedule_id=${id}`;

  async function check() {
    const { items } = await client.until(runs, (list) => list.items[0] && list.items[0].state !== "running");
    await world.clock.sleep(300_000);
    const told = world.hits.filter(({ origin, body }) => origin === RECEIVER && body.includes(items[0].id));
    return [
      ...(items.length === 1 ? [] : [`A schedule that was due once ran ${items.length} times`]),
      ...(told.length > 0 ? [] : ["The webhook was not told of the run"]),
    ];
  }
  return { agent, rate: pace.rate, check };
}
