import { Command } from "commander";
import { portNumber } from "../input/flag-values";
import { type LocalFlags, localSettings, persistToOption, varOption } from "../input/settings";
import { startRuntime } from "../runtime/runtime";

interface ServeFlags extends LocalFlags {
  port: number;
  inspectorPort?: number;
}

async function serve(flags: ServeFlags): Promise<void> {
  const { port, inspectorPort, persistTo: stateDir } = flags;
  const vars = localSettings(flags);
  const runtime = await startRuntime({ stateDir, port, inspectorPort, vars, isForeground: true });

  console.log(`Andante is running at ${runtime.url}
  Token  ${vars.API_TOKEN ? "the one in your API_TOKEN setting" : runtime.token}
  Data   ${stateDir}
Ctrl-C ends it. Running crawls go on at the next start.`);

  let isAsked = false;
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    process.on(signal, () => {
      isAsked = true;
      void runtime.close();
    });
  }
  await runtime.ended;
  if (!isAsked) throw new Error("The runtime ended unexpectedly.");
}

export const serveCommand = new Command("serve")
  .description("run the API, the status page, schedules and IndexNow drains on this machine")
  .option("--port <number>", "the port on 127.0.0.1", portNumber, 8787)
  .option("--inspector-port <number>", "open the debugger on this port", portNumber)
  .addOption(persistToOption())
  .addOption(varOption())
  .action(serve);
