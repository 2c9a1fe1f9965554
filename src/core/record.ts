import { isoTime } from "./calendar.ts";
import type { CheckResult } from "./checks/rules.ts";
import { type InputRecord, inputRecordOf } from "./inputs.ts";
import { nextAction } from "./next-action.ts";
import {
  CUT_SHORT,
  type Ending,
  ending,
  exitCodeOf,
  further,
  isFinished,
  type Outcome,
  type Stage,
  SUCCESS,
} from "./outcomes.ts";
import {
  type EffectKey,
  type EffectState,
  GATE,
  isOwnStep,
  type LedgerRow,
  type Mode,
  type ParamValue,
  type RunRow,
  type SealedFile,
  type StepRow,
} from "./rows.ts";

export interface EffectRecord extends EffectKey {
  state: EffectState;
  id: string | null;
  url: string | null;
}

export interface StepRecord {
  name: string;
  label: string | null;
  outcome: Outcome;
  final_status: string | null;
  reason: string | null;
  attempts: number;
  started_at: string | null;
  duration_ms: number | null;
  artifacts: SealedFile[];
  checks: CheckResult[];
  effect: EffectRecord | null;
}

export interface RunRecord {
  schema: 1;
  /** Null when the call was locked out before it had a run. */
  run_id: string | null;
  job: string;
  mode: Mode;
  /** Those that differ from their defaults. */
  params: Record<string, ParamValue>;
  item: { queue: string; key: string } | null;
  /** On PostgreSQL, the host that last worked on it. */
  host?: string;
  /** What a try of a fill job offered. */
  title: string | null;
  /** The scheduled time that it stands for. */
  slot: string | null;
  dir: string | null;
  reused: boolean;
  /** Retention has removed its files, logs and steps. */
  pruned: boolean;
  outcome: Outcome;
  final_status: string | null;
  rc: number | null;
  last_stage: Stage | null;
  reason: string | null;
  next_action: string | null;
  started_at: string | null;
  duration_ms: number | null;
  inputs: InputRecord[];
  steps: StepRecord[];
  metrics: Record<string, number>;
  /** What people have done to the run. */
  mends: { action: string; step: string; by: string; at: string }[];
}

export interface RunState {
  run: RunRow;
  steps: Iterable<StepRow>;
  entryOf(effect: EffectKey): LedgerRow | undefined;
  dir: string | null;
}

export function toRecord({ run, steps, entryOf, dir }: RunState): RunRecord {
  const live = run.owner !== null;
  const record = briefRecord(run);
  const rows = [...steps];
  if (rows.some(isOutOfOrder)) rows.sort((a, b) => a.position - b.position);
  const groups = rows.some(({ group }) => group) ? new Set(rows.map(({ group }) => group)) : undefined;
  for (const row of rows) {
    if (row.name === GATE) record.inputs = (row.inputs ?? []).map(inputRecordOf);
    // A `for_each` step is told by its elements.
    const isGroup = groups?.has(row.name) && row.state !== "stopped";
    if (!isOwnStep(row.name) || isGroup || (live && row.state === "pending")) continue;
    const effect = row.effect && effectRecord(row, row.effect, run.mode === "live" ? entryOf : undefined);
    record.steps.push(stepRecord(row, run, effect ?? null));
    record.last_stage = further(further(record.last_stage, row.stage), effect && EFFECT_STAGE[effect.state]);
    if (row.metrics) addTo(record.metrics, row.metrics);
  }
  record.item = run.item ? { queue: run.item.queue, key: run.item.key } : null;
  record.title = run.title ?? null;
  if (run.host) record.host = run.host;
  record.slot = run.slot === undefined ? null : isoTime(run.slot);
  record.pruned = run.pruned === true;
  record.dir = dir;
  const mayResume = !isFinished(run.ending.outcome) && isAnswered(run, rows, entryOf);
  record.next_action = nextAction(mayResume ? { ...run, ending: { ...run.ending, mend: "resume" } } : run);
  record.started_at = isoTime(run.startedAt);
  record.duration_ms = run.endedAt === null ? null : run.endedAt - run.startedAt;
  if (run.mends) record.mends = run.mends.map((mend) => ({ ...mend, at: isoTime(mend.at) }));
  if (!live) return record;
  return { ...record, outcome: "running", final_status: null, rc: null, reason: null, next_action: null };
}

function isOutOfOrder({ position }: StepRow, index: number, rows: readonly StepRow[]): boolean {
  return index > 0 && position < (rows[index - 1] as StepRow).position;
}

function addTo(sums: Record<string, number>, metrics: Record<string, number>): void {
  for (const [name, amount] of Object.entries(metrics))
    sums[name] = (Object.hasOwn(sums, name) ? Number(sums[name]) : 0) + amount;
}

/** Whether the word that a stop asks of a person has since come by another way: a late receipt, or another run. */
function isAnswered(run: RunRow, steps: readonly StepRow[], entryOf: RunState["entryOf"]): boolean {
  const { status, step, mend } = run.ending;
  const effects = run.orphans ?? steps.flatMap(({ name, effect }) => (name === step && effect) || []);
  const entries = effects.flatMap((effect) => entryOf(effect) ?? []);
  if (entries.length === 0) return false;
  if (mend === "accept") return entries.every(({ released, flaw }) => (run.orphans ? released : !flaw));
  return (
    (mend === "resolve" || status === "EFFECT_UNKNOWN") && entries.every(({ state }) => state !== "unknown")
  );
}

export function recordWithoutRun(call: Pick<RunRow, "job" | "mode" | "params">, end: Ending): RunRecord {
  return {
    schema: 1,
    run_id: null,
    job: call.job,
    mode: call.mode,
    params: { ...call.params },
    item: null,
    title: null,
    slot: null,
    dir: null,
    reused: false,
    pruned: false,
    outcome: end.outcome,
    final_status: end.status,
    rc: end.rc ?? exitCodeOf(end.outcome),
    last_stage: null,
    reason: end.reason || null,
    next_action: end.next ?? (end.outcome === "locked" ? "kenpin locks" : null),
    started_at: null,
    duration_ms: null,
    inputs: [],
    steps: [],
    metrics: {},
    mends: [],
  };
}

/** For a run of which only the ending is wanted. */
export function briefRecord(run: RunRow): RunRecord {
  const record = recordWithoutRun(run, run.ending);
  record.run_id = run.id;
  return record;
}

const EFFECT_STAGE: Record<EffectState, Stage | undefined> = {
  not_sent: undefined,
  unknown: "operated",
  sent: "operated",
  confirmed: "confirmed",
};

// A test run has no ledger: its receipt is the stand-in that it holds as the step's value.
function effectRecord(row: StepRow, effect: EffectKey, entryOf?: RunState["entryOf"]): EffectRecord {
  const known = (entryOf ? entryOf(effect) : row.value) as Partial<EffectRecord> | undefined;
  return { ...effect, state: known?.state ?? "not_sent", id: known?.id ?? null, url: known?.url ?? null };
}

function stepRecord(row: StepRow, run: RunRow, effect: EffectRecord | null): StepRecord {
  const end = endingOf(row, run);
  return {
    name: row.name,
    label: row.label ?? null,
    outcome: end?.outcome ?? (row.state === "open" ? "running" : "skipped"),
    final_status: end?.status ?? null,
    reason: end?.reason || null,
    attempts: row.attempts,
    started_at: row.startedAt === undefined ? null : isoTime(row.startedAt),
    duration_ms:
      row.startedAt === undefined || row.endedAt === undefined ? null : row.endedAt - row.startedAt,
    artifacts:
      row.files?.map(({ path, shownAs = path, bytes, sha256 }) => ({ path: shownAs, bytes, sha256 })) ?? [],
    checks: row.checks?.map((check) => ({ ...check })) ?? [],
    effect,
  };
}

const UNVERIFIED = ending("UNVERIFIED", "It declares no outputs and no check.");

function endingOf(row: StepRow, run: RunRow): Ending | undefined {
  const isCutShort = row.state === "open" || (row.state === "stopped" && row.stop?.status === "INTERRUPTED");
  if (isCutShort && run.owner === null && run.ending.status === "CANCELLED") return run.ending;
  if (row.state === "stopped") return row.stop;
  if (row.state === "open") return run.owner === null ? CUT_SHORT : undefined;
  if (row.state === "pending") return undefined;
  // A passed step keeps its row when its seal is broken, so that putting the file back is enough.
  const blamed = run.owner === null && run.ending.step === row.name && !isFinished(run.ending.outcome);
  if (blamed && run.ending.status === "ARTIFACT_CHANGED") return run.ending;
  return row.verified ? SUCCESS : UNVERIFIED;
}
