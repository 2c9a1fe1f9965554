// Each group is a table of docs/performance.md. Each of its rows resolves to one or more lines of cells.
import { ALONE, COMPARED, compare, nameOf } from "./harness/comparison.js";
import { ENGINES } from "./harness/engines.js";
import { inNewFolder } from "./harness/folders.js";
import { GROWTH, measureGrowth } from "./harness/growth.js";
import { NEWEST_NODE, onNewestNode } from "./harness/newest-node.js";
import { runNode } from "./harness/process.js";
import { onSlowDisk } from "./harness/slow-disk.js";
import { INCIDENTS } from "./incidents/incidents.js";

const SPEED_TARGETS = {
  steps: { asFast: 2.5 },
  runs: { asFast: 10 },
  items: { asFast: 3 },
  recovery: { asFast: 2 },
  cold: { asFast: 1, underMB: 60 },
  exec: { asLong: 3.5 },
  shell: { asLong: 2 },
  gate: { asFast: 10 },
  "stored-status": { asLong: 1.5 },
  "stored-runs": { asLong: 1.5 },
  "stored-run": { asLong: 1.5 },
  seal: { asFast: 1, underMB: 100 },
  "postgres-steps": { asFast: 2 },
  "postgres-runs": { asFast: 10 },
};
const AGAINST_PEERS = ["steps", "runs", "items", "recovery", "cold", "postgres-steps", "postgres-runs"];
const WIDE = ["many-steps", "many-files", "checks", "many-jobs", "ledger", "queue", "worker"];
const VIEWS = ["start", "today", "job", "run", "queue", "ledger", "locks"].map((view) => `view-${view}`);

const load = (name) => import(`./rows/${name}.js`);
const rowsOf = (names, measure, prefix = "") =>
  Object.fromEntries(names.map((name) => [prefix + name, (trials) => measure(name, trials)]));

async function measure(name, trials) {
  return [await compare(await load(name), SPEED_TARGETS[name] ?? {}, trials)];
}

/** No disk and no Node changes how long OpenWorkflow waits for its lease. */
async function loadAgain(name) {
  const row = await load(name);
  const isLeftOut = (contestant) => name === "recovery" && contestant === "openworkflow";
  return { ...row, contestants: row.contestants.filter((contestant) => !isLeftOut(contestant)) };
}

async function measureOnNewestNode(name, trials) {
  return [await compare(onNewestNode(name, await loadAgain(name)), SPEED_TARGETS[name], trials)];
}

async function measureOnSlowDisk(name, trials) {
  return [await compare(onSlowDisk(name, await loadAgain(name)), { asFast: 1 }, trials)];
}

const measureWide = async (name, trials) => measureGrowth(await import(`./wide/${name}.js`), trials);

/** The engines play side by side, since most of the time goes on waiting for their leases. */
async function playIncident(name) {
  const play = (engine) => inNewFolder((dir) => runNode("programs/incident.js", [name, engine], dir));
  const played = await Promise.all(ENGINES.map(play));
  return [[INCIDENTS[name].title, ...played.map(({ report }) => report)]];
}

export const GROUPS = {
  speed: { heading: "Speed", columns: COMPARED, rows: rowsOf(Object.keys(SPEED_TARGETS), measure) },
  newest: {
    heading: "On the newest Node",
    columns: COMPARED,
    rows: rowsOf(AGAINST_PEERS, measureOnNewestNode, "newest-"),
    node: NEWEST_NODE,
  },
  slow: {
    heading: "With 1 ms added to each sync",
    columns: COMPARED,
    rows: rowsOf(AGAINST_PEERS, measureOnSlowDisk, "slow-"),
  },
  incidents: {
    heading: "Incidents",
    columns: ["Row", "Incident", ...ENGINES.map(nameOf)],
    rows: rowsOf(Object.keys(INCIDENTS), playIncident),
  },
  wide: { heading: "Large inputs", columns: GROWTH, rows: rowsOf(WIDE, measureWide) },
  // Apart, since it takes longer than all of those.
  elements: { heading: "Many elements", columns: GROWTH, rows: rowsOf(["for-each"], measureWide) },
  commands: { heading: "Commands", columns: GROWTH, rows: rowsOf(["every-command"], measureWide) },
  dashboard: { heading: "Dashboard", columns: ALONE, rows: rowsOf(VIEWS, measure) },
};

export const BY_DEFAULT = ["speed", "newest", "slow"];
