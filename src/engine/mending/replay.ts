import { constants, cpSync, existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { messageOf, UsageError } from "../../core/errors.ts";
import { copyOf, type Json } from "../../core/json.ts";
import type { StepRow } from "../../core/rows.ts";
import { removeScratch } from "../../system/owner.ts";
import { Caller } from "../call.ts";
import type { JobDefinition } from "../definition.ts";
import type { EffectWork } from "../effects/work.ts";
import type { FillBrief } from "../queue/rules.ts";
import type { StoredRun } from "../records.ts";
import { folderOfStep } from "../run/folder.ts";
import { JobApi } from "../run/job-api.ts";
import { Run } from "../run/run.ts";
import type { Session } from "../session.ts";
import { Step, type StepSpec, StepStopped, type Verdict } from "../steps/step.ts";

/** A step as the job defines it now, with its row as the run has it. */
export interface Seen {
  step: Step;
  spec: StepSpec;
  /** What the effect would do. Absent for a plain step, and for one whose settings cannot be worked out. */
  work?: EffectWork;
  /** Why they cannot. */
  problem?: string;
}

/** Stands in for the engine while a job's code is walked: each step gives its stored value, and none is performed. */
export class Onlooker {
  readonly #run: Run;
  readonly #see: (seen: Seen) => unknown;
  readonly #works = new WeakMap<Step, EffectWork>();

  constructor(run: Run, see: (seen: Seen) => unknown) {
    this.#run = run;
    this.#see = see;
  }

  async visit(spec: StepSpec): Promise<Json | undefined> {
    const { journal, pass, setting } = this.#run;
    const row = journal.rowOf(spec.name);
    try {
      const step = new Step(this.#run, row, spec.options);
      // An effect hands its work to `meet` before it does anything.
      const { stop }: Verdict = spec.isEffect ? await spec.perform(step) : {};
      await this.#see({ step, spec, work: this.#works.get(step), problem: spec.problem ?? stop?.reason });
    } finally {
      pass.leave(spec.name, row.state === "passed" ? Math.max(row.order, 1) : 0);
    }
    if (row.state !== "passed") throw new StepStopped(spec.name, row.stop);
    return setting.secrets.reveal(copyOf(row.value));
  }

  meet(step: Step, work: EffectWork): Verdict {
    this.#works.set(step, work);
    return {};
  }
}

export interface Replay {
  job: JobDefinition;
  /** Works in a copy of the run's sealed folders, since a check may write where it looks. */
  apart: boolean;
  see(seen: Seen): unknown;
}

export interface Replayed {
  /** What the job's code threw, if it did. The steps after that were not seen. */
  fault: string | undefined;
  /** The code stopped at a step that has not passed, so there may be more. */
  isCutShort: boolean;
  /** The steps that the job declares as effects, even those whose elements are not known yet. */
  effects: ReadonlySet<string>;
}

/** Walks the job over a stopped run. It changes nothing in the store. */
export async function replay(
  session: Session,
  stored: StoredRun,
  { job, apart, see }: Replay,
): Promise<Replayed> {
  const { run: row, steps } = stored;
  if (row.job !== job.name)
    throw new UsageError(`Run ${row.id} belongs to the job ${row.job}, not to ${job.name}.`);
  const caller = await Caller.of(session, job, {});
  const setting = await caller.settingOf(row);
  const folder = session.home.folderOf(row);
  const copy = apart || !existsSync(folder) ? session.owner.scratchPath("replay") : undefined;
  try {
    if (copy) copySealed(steps, folder, copy);
    const run = new Run(caller, setting, stored, false, copy);
    run.onlooker = new Onlooker(run, see);
    run.fill = row.fill && ({ ...row.fill, taken_titles: [] as string[] } as FillBrief);
    let thrown: unknown;
    try {
      await job.run(new JobApi(run));
    } catch (error) {
      thrown = error;
      await new Promise(setImmediate);
    }
    await run.pass.drain();
    run.end();
    const isCutShort = thrown instanceof StepStopped;
    const fault = thrown === undefined || isCutShort ? undefined : setting.secrets.mask(messageOf(thrown));
    return { fault, isCutShort, effects: new Set(run.ledger.ahead.map(({ name }) => name)) };
  } finally {
    if (copy) removeScratch(copy);
  }
}

function copySealed(steps: readonly StepRow[], from: string, to: string): void {
  const options = {
    recursive: true,
    verbatimSymlinks: true,
    preserveTimestamps: true,
    mode: constants.COPYFILE_FICLONE,
  };
  mkdirSync(to);
  for (const folder of steps.filter(({ files }) => files).map(({ name }) => folderOfStep(name))) {
    if (existsSync(join(from, folder))) cpSync(join(from, folder), join(to, folder), options);
    else mkdirSync(join(to, folder), { recursive: true });
  }
}
