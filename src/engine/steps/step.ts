import { type CheckResult, OWN_CHECK_PASSED } from "../../core/checks/rules.ts";
import { toMs } from "../../core/duration.ts";
import { messageOf, UsageError } from "../../core/errors.ts";
import { copyOf, type Json, listOf } from "../../core/json.ts";
import { type Ending, ending, isRetryable, type Outcome } from "../../core/outcomes.ts";
import type { StepFindings, StepRow } from "../../core/rows.ts";
import { NO_SECRETS, type Secrets } from "../../core/secrets.ts";
import type { Soon } from "../../core/soon.ts";
import { releaseLocks } from "../../store/commands/locks.ts";
import type { CommonOptions } from "../definition.ts";
import { namedLocks, takeForRun } from "../locks.ts";
import type { Run } from "../run/run.ts";
import { awaitApproval } from "./approval.ts";
import { Attempt } from "./attempt.ts";

const DEFAULT_TIMEOUT_MS = 3_600_000;
// A receiver that says when to come back is taken at its word, even by a step without `retry`.
const INVITED_PAUSES = [1000, 1000, 1000];
const NO_PAUSES: readonly number[] = [];

/** How a step's work went. With no `stop`, it passed. */
export interface Verdict extends StepFindings {
  stop?: Ending;
}

export interface StepSpec {
  name: string;
  options: CommonOptions;
  /** It declares some evidence. */
  verified: boolean;
  isEffect: boolean;
  perform(step: Step): Promise<Verdict>;
  /** Why its settings could not be worked out. */
  problem?: string;
  /** Checks again what it has made, and does none of its work. */
  recheck?(step: Step, attempt: Attempt): Soon<Verdict>;
}

/** What a job's code sees when a step does not pass. The run has already recorded it. */
export class StepStopped extends Error {
  override name = "StepStopped";
  readonly step: string;
  readonly outcome: Outcome;
  /** Null for a step that was skipped. */
  readonly status: string | null;

  constructor(step: string, stop: Ending | undefined) {
    super(
      stop
        ? `${step}: ${stop.status}: ${stop.reason}`
        : `${step} was skipped: a step before it did not pass.`,
    );
    this.step = step;
    this.outcome = stop?.outcome ?? "skipped";
    this.status = stop?.status ?? null;
  }
}

/** Thrown before a step's work begins, when the run has been halted or must first go back. */
export class Halted extends Error {}

/** A step while it is being worked on. */
export class Step {
  readonly run: Run;
  readonly name: string;
  readonly pauses: readonly number[];
  readonly approval: CommonOptions["approval"];
  row: StepRow;
  readonly #timeoutMs: number;

  constructor(run: Run, row: StepRow, options: CommonOptions) {
    this.run = run;
    this.name = row.name;
    this.row = row;
    this.approval = options.approval;
    if (typeof options.retry === "number")
      throw new UsageError('retry lists the pause before each further attempt, as in ["2s", "5s"].');
    this.pauses = options.retry === undefined ? NO_PAUSES : listOf(options.retry).map(toMs);
    this.#timeoutMs = toMs(options.timeout ?? DEFAULT_TIMEOUT_MS);
  }

  /** The pause before the next try, after this many have ended in `stop`. Undefined if there is to be none. */
  pauseAfter(tries: number, stop: Ending | undefined, pauses = this.pauses): number | undefined {
    if (stop && !isRetryable(stop)) return undefined;
    const asked = stop?.retryAfterMs;
    if (asked === undefined) return pauses[tries - 1];
    const own = (this.pauses.length > 0 ? this.pauses : INVITED_PAUSES)[tries - 1];
    return own === undefined ? undefined : Math.max(own, asked);
  }

  /** Throws unless the run may go on and its sealed files are as they were. */
  mayStart(thorough = false): void {
    const { run } = this;
    // Between two declared steps nothing of the user's runs, so the look after one serves the next.
    if (thorough)
      run.halt ??= this.row.needs
        ? run.seals.checkBefore(run.upstream.namesOf(this.row.needs))
        : run.seals.checkAll();
    else if (!run.isGraph || !run.seals.isJustChecked) this.brokenSeal();
    if (run.halt) throw new Halted();
  }

  /** Halts the run if a sealed file has changed. Work that may have read it must not pass. */
  brokenSeal(): Ending | undefined {
    const { run, row } = this;
    const broken = run.inUse.seals?.checkBefore(row.needs ?? [run.pass.lastPassed ?? ""]);
    run.halt ??= broken;
    return broken;
  }

  /** The row that must be durable before the next attempt's work begins. */
  nextRow(): StepRow {
    return { ...this.row, state: "open", stop: undefined, files: undefined, attempts: this.row.attempts + 1 };
  }

  /** The caller ends it. */
  newAttempt(): Attempt {
    return new Attempt(this.run, this.name, Math.max(this.row.attempts, 1), this.#timeoutMs);
  }

  async timed<T>(work: (attempt: Attempt) => Soon<T>): Promise<T> {
    const attempt = this.newAttempt();
    try {
      return await work(attempt);
    } finally {
      attempt.end();
    }
  }

  note(note: string): void {
    const { caller, setting } = this.run;
    caller.emit?.({ type: "step_note", ...about(this.run, this.row), note: setting.secrets.mask(note) });
  }
}

function about(run: Run, { name, label }: StepRow) {
  return { runId: run.row.id, step: name, label };
}

/** Keeps, skips or performs a step. Throws at once on a wrong call; rejects if the step does not pass. */
export function runStep(run: Run, spec: StepSpec): Promise<Json | undefined> {
  run.pass.enter(spec.name, spec.options.needs);
  return run.onlooker ? run.onlooker.visit(spec) : visit(run, run.caller.job.understudy?.cast(spec) ?? spec);
}

async function visit(run: Run, spec: StepSpec): Promise<Json | undefined> {
  const { pass, journal } = run;
  const { name, options } = spec;
  let row = journal.rowOf(name);
  let passed = false;
  try {
    if (spec.isEffect) run.ledger.noteReached(name);
    const blocker = pass.blockerOf(options.needs);
    const spent = run.spent?.get(name);
    const orphaned = spec.isEffect ? undefined : run.inUse.ledger?.objectionToRunning(name);
    // A step with implicit needs that passed earlier cannot rest on one that has not.
    if (
      row.state === "passed" &&
      row.version === options.version &&
      row.verified === spec.verified &&
      !(blocker && options.needs)
    ) {
      row = keep(run, row, run.setting.secrets.mask(options.label));
      passed = true;
    } else if (spent) {
      pass.stop(name, spent);
    } else if (orphaned) {
      pass.stop(name, orphaned);
    } else if (!blocker && (!run.halt || (!run.isInterrupted && run.ledger.isUnknown(row.effect)))) {
      const { passedUpTo } = pass;
      if (row.state === "passed" || (row.files && !spec.isEffect)) row = await startOver(run, row, spec);
      row = await perform(run, begun(run, row, spec, passedUpTo), spec);
      passed = row.state === "passed";
    } else if (!journal.rows.has(name)) {
      journal.saveSoon([{ ...row, label: run.setting.secrets.mask(options.label) }]);
    }
  } finally {
    pass.leave(name, passed ? row.order : 0);
  }
  if (!passed) throw new StepStopped(name, pass.stops.get(name));
  // A copy, so that the job's code cannot change what is on record.
  return run.setting.secrets.reveal(copyOf(row.value));
}

function keep(run: Run, stored: StepRow, label: string | undefined): StepRow {
  const row = stored.order > 0 && stored.label === label ? stored : run.journal.passed({ ...stored, label });
  if (row !== stored) run.journal.saveSoon([row]);
  if (row.effect) run.ledger.claim(row.name, row.effect);
  if (row !== stored) run.upstream.notePassed(row);
  if (!run.spent) run.caller.emit?.({ type: "step_kept", ...about(run, row) });
  return row;
}

async function startOver(run: Run, row: StepRow, spec: StepSpec): Promise<StepRow> {
  const earlier = spec.isEffect ? row : { ...row, effect: undefined };
  await run.discard(run.journal.redoing([earlier], (name) => run.pass.hasReached(name)));
  return run.journal.rowOf(row.name);
}

function begun(
  run: Run,
  row: StepRow,
  { options, verified, isEffect }: StepSpec,
  passedUpTo: number,
): StepRow {
  return {
    ...row,
    label: run.setting.secrets.mask(options.label),
    version: options.version,
    needs: options.needs,
    after: run.inUse.ledger?.hasBegun(row.effect) ? row.after : passedUpTo,
    effect: isEffect ? row.effect : undefined,
    verified,
    startedAt: Date.now(),
    endedAt: undefined,
  };
}

function perform(run: Run, row: StepRow, spec: StepSpec): Promise<StepRow> {
  const { locks } = spec.options;
  run.caller.emit?.({ type: "step_began", runId: run.row.id, step: row.name, label: row.label });
  let step: Step | undefined;
  const judge = (verdict: Verdict) => settle(run, step?.row ?? row, verdict);
  const fail = (error: unknown) => {
    if (run.journal.fault) throw run.journal.fault;
    if (error instanceof Halted && step?.row.attempts === row.attempts) return halted(run, row);
    const stop = error instanceof Halted ? run.halt : ending("COMMAND_FAILED", messageOf(error));
    return judge({ stop, files: step?.row.files });
  };
  let verdict: Promise<Verdict>;
  try {
    step = new Step(run, row, spec.options);
    // An effect asks just before each send, so that a lookup never waits for a person.
    const hold = spec.isEffect ? undefined : awaitApproval(step);
    if (hold) verdict = Promise.resolve({ stop: hold });
    else verdict = locks?.length ? withLocks(step, locks, spec) : spec.perform(step);
  } catch (error) {
    verdict = Promise.reject(error);
  }
  return verdict.then(judge, fail);
}

function halted(run: Run, from: StepRow): StepRow {
  const row: StepRow = { ...from, state: "pending", stop: undefined, startedAt: undefined };
  run.journal.saveSoon([row]);
  run.caller.emit?.({ type: "step_ended", ...about(run, row), outcome: "skipped", status: "", ms: 0 });
  return row;
}

/** The parts of a verdict that hold the job's own text. */
export function masked(secrets: Secrets, { stop, value, checks, metrics, files }: Verdict): Verdict {
  if (secrets === NO_SECRETS) return { stop, value, checks, metrics };
  for (const file of files ?? [])
    if (secrets.mask(file.path) !== file.path) file.shownAs = secrets.mask(file.path);
  return {
    stop: secrets.maskStop(stop),
    value: secrets.conceal(value),
    checks: checks?.map((it) => (it === OWN_CHECK_PASSED ? it : maskedCheck(secrets, it))),
    metrics,
  };
}

function maskedCheck(secrets: Secrets, check: CheckResult): CheckResult {
  const { file, expected, found } = check;
  return { ...check, file: secrets.mask(file), expected: secrets.mask(expected), found: secrets.mask(found) };
}

function settle(run: Run, open: StepRow, verdict: Verdict): StepRow {
  const { journal, setting } = run;
  const { files, stage } = verdict;
  const { stop, value, checks, metrics } = masked(setting.secrets, verdict);
  const endedAt = Date.now();
  const state = stop ? "stopped" : "passed";
  const order = stop ? open.order : journal.orderOf(open);
  const row: StepRow = { ...open, state, order, value, files, checks, metrics, stage, stop, endedAt };
  if (stop) run.pass.stop(row.name, stop);
  if (stop && !files && !row.effect && row.attempts > 0) run.folder.setAside(row);
  if (!stop) run.inUse.upstream?.notePassed(row);
  (files ? run.seals : run.inUse.seals)?.watch(row.name, files);
  journal.saveSoon([row]);
  run.caller.emit?.({
    type: "step_ended",
    runId: run.row.id,
    step: row.name,
    label: row.label,
    outcome: stop?.outcome ?? (row.verified ? "success" : "unverified"),
    status: stop?.status ?? (row.verified ? "SUCCESS" : "UNVERIFIED"),
    ms: endedAt - (row.startedAt ?? 0),
  });
  return row;
}

async function withLocks(step: Step, names: readonly string[], spec: StepSpec): Promise<Verdict> {
  const { journal, row, stragglers } = step.run;
  const locks = namedLocks(names);
  const holder = { owner: journal.lease.owner, runId: row.id, step: step.name };
  const stop = await takeForRun(step.run, locks, step.name);
  if (stop) return { stop, files: step.row.files };
  const earlier = stragglers.length;
  const release = () => journal.apply(releaseLocks(locks, holder)).catch(() => {});
  try {
    return await spec.perform(step);
  } finally {
    if (stragglers.length === earlier) release();
    else stragglers.push(Promise.allSettled(stragglers.slice(earlier)).then(release));
  }
}
