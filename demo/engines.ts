import { Router, status } from "itty-router";
import { listen } from "./listen";

/** Three stand-in IndexNow endpoints. The first refuses, as real ones often do for a shared address. */
export async function openEngines() {
  const received: string[] = [];
  async function accept(request: Request): Promise<Response> {
    received.push(...((await request.json()) as { urlList: string[] }).urlList);
    return status(202);
  }
  const answers = [() => status(429), accept, accept];
  const origins = await Promise.all(answers.map((answer) => listen(Router().post("/indexnow", answer))));
  return { endpoints: origins.map((origin) => `${origin}/indexnow`), received };
}
