import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { now } from "./clock.js";
import { inBench } from "./folders.js";

const PATIENCE_MS = 900_000;

/** What Node is given to make one trial of a row in a process of its own. */
export const trialArguments = (...row) => ["--no-warnings", inBench("programs/trial.js"), ...row];

/** Starts a script, named from bench/, on this Node. Its `ended` resolves once it has exited. */
export function startNode(script, args, dir) {
  const flags = ["--no-warnings", "--require", inBench("harness/peak-memory.cjs")];
  const startedAt = now();
  const child = spawn(process.execPath, [...flags, inBench(script), ...args], {
    cwd: dir,
    // Nothing else is inherited: NODE_EXTRA_CA_CERTS alone can double Node's start-up.
    env: {
      PATH: process.env.PATH,
      KENPIN_HOME: `${dir}/home`,
      KENPIN_DATABASE_URL: process.env.KENPIN_DATABASE_URL,
      BENCH_RESTATE: process.env.BENCH_RESTATE,
    },
    stdio: ["ignore", "pipe", "pipe", "pipe"],
    timeout: PATIENCE_MS,
  });
  const texts = ["", "", "", ""];
  for (const descriptor of [1, 2, 3]) {
    child.stdio[descriptor].setEncoding("utf8").on("data", (text) => {
      texts[descriptor] += text;
    });
  }
  const exited = once(child, "exit").then(now);
  const ended = Promise.all([exited, once(child, "close")]).then(([endedAt, [code]]) => {
    const [, stdout, stderr, usage] = texts;
    return { code, stdout, stderr, startedAt, wallMs: endedAt - startedAt, ...JSON.parse(usage || "{}") };
  });
  return Object.assign(child, { ended });
}

/** Runs a script that must exit 0 and print one JSON value, which becomes `report`. */
export async function runNode(script, args, dir) {
  const ended = await startNode(script, args, dir).ended;
  assert.equal(ended.code, 0, `${script} failed: ${ended.stderr || ended.stdout}`);
  return { ...ended, report: JSON.parse(ended.stdout) };
}
