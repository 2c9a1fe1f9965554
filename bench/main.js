import { cpus, loadavg, totalmem } from "node:os";
import { parseArgs } from "node:util";
import { BY_DEFAULT, GROUPS } from "./groups.js";
import { now } from "./harness/clock.js";
import { figure } from "./harness/figures.js";
import { goOffline, isOffline } from "./harness/network.js";
import { versionOf } from "./harness/newest-node.js";
import { headOf, lineOf, writeConditions, writeRow } from "./harness/page.js";

const USAGE = `Usage: npm run bench -- [--trials N] [--write] [all | GROUP | ROW]…

  --trials N  Gives every contestant N trials.
  --write     Also puts the results into docs/performance.md.

The default is: ${BY_DEFAULT.join(" ")}. The groups and their rows:

${Object.entries(GROUPS)
  .map(([name, { rows }]) => `  ${name}: ${Object.keys(rows).join(" ")}`)
  .join("\n")}`;

function readArguments() {
  const options = { trials: { type: "string" }, write: { type: "boolean" }, help: { type: "boolean" } };
  try {
    const { values, positionals } = parseArgs({ options, allowPositionals: true });
    const known = Object.entries(GROUPS).flatMap(([name, { rows }]) => ["all", name, ...Object.keys(rows)]);
    const unknown = positionals.find((name) => !known.includes(name));
    if (unknown) throw new Error(`There is no group or row "${unknown}".`);
    if (!/^[1-9]\d*$/.test(values.trials ?? "1")) throw new Error("--trials takes a whole number from 1.");
    const asked = positionals.length > 0 ? positionals : BY_DEFAULT;
    return { ...values, trials: values.trials && Number(values.trials), asked };
  } catch (error) {
    console.error(`${error.message}\n\n${USAGE}`);
    process.exit(64);
  }
}

const { asked, trials, write, help } = readArguments();
if (help) {
  console.log(USAGE);
  process.exit();
}

goOffline();
if (!isOffline) console.error("Restate is left out: `unshare --net` or `ip` does not work here.");
// Rows set it for clusters of their own. No benchmark may write to a real store.
delete process.env.KENPIN_DATABASE_URL;
// So that the shared folders are removed.
process.on("SIGINT", () => process.exit(130));

function conditions({ node = process.execPath }, began) {
  const machine = `${process.platform} ${process.arch}, ${cpus().length} cores, ${figure(totalmem() / 2 ** 30)} GiB`;
  const load = `a load average of ${loadavg()[1].toFixed(1)}`;
  return `Measured in ${figure((now() - began) / 1000)} s on Node ${versionOf(node)}, ${machine}, at ${load}.`;
}

for (const [groupName, group] of Object.entries(GROUPS)) {
  const isAsked = ([name]) => ["all", groupName, name].some((it) => asked.includes(it));
  const rows = Object.entries(group.rows).filter(isAsked);
  if (rows.length === 0) continue;
  const began = now();
  console.log(`\n## ${group.heading}\n\n${headOf(group.columns)}`);
  for (const [name, measure] of rows) {
    try {
      const lines = (await measure(trials)).map((cells) => lineOf([`\`${name}\``, ...cells]));
      console.log(lines.join("\n"));
      if (write) writeRow(group, name, lines);
    } catch (error) {
      console.error(`The row ${name} failed.`, error);
      process.exitCode = 1;
    }
  }
  console.log(`\n${conditions(group, began)}`);
  if (write && rows.length === Object.keys(group.rows).length)
    writeConditions(group, conditions(group, began));
}
