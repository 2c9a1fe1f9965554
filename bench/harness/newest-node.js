import { execFileSync } from "node:child_process";
import { inBench } from "./folders.js";
import { trialArguments } from "./process.js";

export const NEWEST_NODE = inBench("newest/node_modules/.bin/node");

export const versionOf = (node) => execFileSync(node, ["--version"], { encoding: "utf8" }).trim().slice(1);

/** The same row with every contestant on that Node. */
export function onNewestNode(name, row) {
  const trial = (contestant, dir) =>
    JSON.parse(execFileSync(NEWEST_NODE, trialArguments(name, contestant, dir)));
  return { ...row, trial };
}
