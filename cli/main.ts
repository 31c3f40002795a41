import { Command } from "commander";
import { messageOf } from "../src/platform/problem";
import { relayCommand } from "./commands/relay";
import { serveCommand } from "./commands/serve";

try {
  await new Command("andante").addCommand(serveCommand).addCommand(relayCommand).parseAsync();
} catch (error) {
  console.error(`andante: ${messageOf(error)}`);
  process.exitCode = 2;
}
