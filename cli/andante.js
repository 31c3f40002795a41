#!/usr/bin/env node
import { register } from "tsx/esm/api";

// The tsconfig.json of whatever folder the command is run in must not apply.
register({ tsconfig: false });
await import("./main.ts");
