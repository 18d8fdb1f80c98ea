#!/usr/bin/env node
import { run } from "./program.js";

const { code, signal } = await run(process.argv.slice(2), process);
// Ending by the signal itself tells a calling script to stop too.
if (signal) process.kill(process.pid, signal);
process.exitCode = code;
