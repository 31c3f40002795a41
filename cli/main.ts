import { Command } from "commander";
import { messageOf } from "../src/platform/problem";
import { serveCommand } from "./commands/serve";

try {
  await new Command("andante").addCommand(serveCommand).parseAsync();
} catch (error) {
  console.error(`andante: ${messageOf(error)}`);
  process.exitCode = 2;
}
