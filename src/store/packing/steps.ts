import { type CheckResult, OWN_CHECK_PASSED } from "../../core/checks/rules.ts";
import type { Json } from "../../core/json.ts";
import type { Stage } from "../../core/outcomes.ts";
import type { StepRow } from "../../core/rows.ts";
import { type Instant, type Others, type Packing, unlessBlank } from "./packing.ts";

type Listed = "job" | "seq" | "name" | "position" | "state" | "attempts" | "verified" | "after" | "order";
type AlsoListed = "startedAt" | "endedAt" | "stage" | "checks" | "value";

type Packed = [
  job: string,
  seq: number,
  name: string,
  position: number,
  state: number,
  attempts: number,
  verified: 0 | 1,
  after: number,
  order: number,
  startedAt: Instant | 0,
  /** Counted from the start, if there is one. */
  endedAt: number | null,
  /** 1 for the usual one. */
  stage: Stage | 0 | 1,
  /** 1 where the step's own check alone has passed. */
  checks: PackedCheck[] | 0 | 1,
  value: [Json] | 0,
  others: Others<StepRow, Listed | AlsoListed> | 0,
];

type PackedCheck = [file: string | null, check: string, ok: 0 | 1, expected: string, found: string];

const STATES: readonly StepRow["state"][] = ["pending", "open", "stopped", "passed"];

export const STEPS: Packing<StepRow, Packed> = {
  pack: (step) => [
    step.job,
    step.seq,
    step.name,
    step.position,
    STATES.indexOf(step.state),
    step.attempts,
    step.verified ? 1 : 0,
    step.after,
    step.order,
    step.startedAt === undefined ? 0 : `${step.startedAt}`,
    step.endedAt === undefined ? null : step.endedAt - (step.startedAt ?? 0),
    step.stage === "quality" ? 1 : (step.stage ?? 0),
    step.checks?.length === 1 && step.checks[0] === OWN_CHECK_PASSED ? 1 : (step.checks?.map(packCheck) ?? 0),
    step.value === undefined ? 0 : [step.value],
    unlessBlank({
      label: step.label,
      group: step.group,
      version: step.version,
      needs: step.needs,
      effect: step.effect,
      stop: step.stop,
      files: step.files,
      metrics: step.metrics,
      inputs: step.inputs,
      cwd: step.cwd,
      encoding: step.encoding,
      duplicateAccepted: step.duplicateAccepted,
      outdated: step.outdated,
      retracted: step.retracted,
      approved: step.approved,
    }),
  ],

  unpack(packed) {
    const [job, seq, name, position, state, attempts, verified, after, order, ...more] = packed;
    const [startedAt, endedAt, stage, checks, value, others] = more;
    const step: StepRow = {
      job,
      seq,
      name,
      position,
      state: STATES[state] as StepRow["state"],
      attempts,
      verified: verified === 1,
      after,
      order,
      startedAt: startedAt ? Number(startedAt) : undefined,
      endedAt: endedAt === null ? undefined : endedAt + Number(startedAt),
      stage: stage === 1 ? "quality" : stage || undefined,
      checks: checks === 1 ? [OWN_CHECK_PASSED] : checks ? checks.map(unpackCheck) : undefined,
      value: value ? value[0] : undefined,
    };
    return Object.assign(step, others);
  },
};

function packCheck({ file, check, ok, expected, found }: CheckResult): PackedCheck {
  return [file, check, ok ? 1 : 0, expected, found];
}

function unpackCheck([file, check, ok, expected, found]: PackedCheck): Required<CheckResult> {
  return { file, check, ok: ok === 1, expected, found };
}
