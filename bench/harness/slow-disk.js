import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { inBench, shared } from "./folders.js";
import { trialArguments } from "./process.js";

const compiled = shared((dir) => {
  execFileSync("cc", ["-O2", "-pthread", "-o", join(dir, "slow-sync"), inBench("harness/slow-sync.c")]);
  return join(dir, "slow-sync");
});

/** The same row with each trial, servers included, run under slow-sync.c. */
export function onSlowDisk(name, row) {
  return {
    ...row,
    async trial(contestant, dir) {
      const command = [process.execPath, ...trialArguments(name, contestant, dir)];
      const [result, syncs] = execFileSync(await compiled(), command, { encoding: "utf8" }).split("\n");
      return { ...JSON.parse(result), syncs: Number(syncs) };
    },
  };
}
