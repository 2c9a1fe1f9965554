import { UsageError } from "../core/errors.ts";
import type { Outcome } from "../core/outcomes.ts";
import type { RunRecord } from "../core/record.ts";
import type { Post } from "./alerts/post.ts";
import { Caller, type ResumeOptions } from "./call.ts";
import { beating, type Called, callJob, errandOf, type RunOptions, resumeJob } from "./call-job.ts";
import type { JobDefinition, ParamDefaults, Params } from "./definition.ts";
import { keysOf, refuseUnknownKeys } from "./known-keys.ts";
import { Mend } from "./mending/api.ts";
import { Items } from "./queue/items-api.ts";
import { findRun, loadRecord } from "./records.ts";
import { recoverAll } from "./recover.ts";
import { Session } from "./session.ts";
import { upkeepIfDue } from "./upkeep/due.ts";

export interface OpenOptions {
  /** Default: `$KENPIN_HOME`, else `~/.kenpin`. */
  home?: string;
}

const OPEN_KEYS = keysOf<OpenOptions>({ home: true });
const RESUME_KEYS = keysOf<ResumeOptions>({
  wait: true,
  signal: true,
  onEvent: true,
  staleOk: true,
  params: true,
});
const DRAIN_KEYS = new Set([...RESUME_KEYS, "test", "concurrency"]);
const RUN_KEYS = new Set([...RESUME_KEYS, "test", "again"]);

/** The record of a call's own run. */
export interface CallRecord extends RunRecord {
  /** Other runs that the call touched, such as earlier ones that it picked up. One may have an unknown effect. */
  others?: RunRecord[];
}

function withOthers({ own, others }: Called): CallRecord {
  return others.length > 0 ? { ...own, others } : own;
}

export interface DrainOptions<Given> extends Omit<RunOptions<Given>, "again"> {
  /** Items at once. Default: the job's own `concurrency`. */
  concurrency?: number;
}

/** How many runs ended in each outcome. */
export type Drained = Partial<Record<Outcome, number>> & { success: number };

// biome-ignore lint/suspicious/noExplicitAny: jobs with different params share one list.
type AnyJob = JobDefinition<any>;
export type TickOptions = Pick<ResumeOptions, "signal" | "onEvent">;

const scheduler = () => import("./schedule/in-program.ts");

/** A connection to a home. Any number of calls, and of processes, may use one home at once. */
export class Kenpin {
  readonly #session: Session;
  readonly #calls = new Set<Promise<unknown>>();
  readonly items: Items = new Items((work) => this.#track(work));
  readonly mend: Mend = new Mend((work) => this.#track(work));
  #closing: Promise<void> | undefined;
  /** Stops the workers, which would never end by themselves. */
  #workers: AbortController | undefined;

  private constructor(session: Session) {
    this.#session = session;
  }

  static async open(options: OpenOptions, post: Post): Promise<Kenpin> {
    refuseUnknownKeys(options, OPEN_KEYS, "open");
    const session = await Session.open(options.home);
    session.desk.post = post;
    await recoverAll(session);
    await session.desk.clear();
    return new Kenpin(session);
  }

  /** Resolves to the record however the run ends. Rejects only on a bad call or a store that cannot be written. */
  run<P extends ParamDefaults>(
    job: JobDefinition<P>,
    options: RunOptions<Partial<Params<P>>> = {},
  ): Promise<CallRecord> {
    return this.#track(async (session) => {
      refuseUnknownKeys(options, RUN_KEYS, "run");
      return withOthers(await callJob(await Caller.of(session, job as JobDefinition, options), options));
    });
  }

  /** Takes items until the job's queue has none left, or a limit holds it. */
  drain<P extends ParamDefaults>(
    job: JobDefinition<P>,
    options: DrainOptions<Partial<Params<P>>> = {},
  ): Promise<Drained> {
    return this.#track(async (session) => {
      refuseUnknownKeys(options, DRAIN_KEYS, "drain");
      const { concurrency = job.concurrency ?? 1 } = options;
      if (!job.queue) throw new UsageError(`The job ${job.name} has no queue to drain.`);
      if (!Number.isInteger(concurrency) || concurrency < 1)
        throw new UsageError("concurrency must be 1 or more.");
      const drained: Drained = { success: 0 };
      const caller = await Caller.of(session, job as JobDefinition, options);
      caller.onEnded = ({ run_id, final_status, outcome }) => {
        // A queue that is empty has simply been drained.
        if (run_id || final_status !== "CLEAN_HOLD_NO_CANDIDATE")
          drained[outcome] = (drained[outcome] ?? 0) + 1;
      };
      caller.concurrency = concurrency;
      const errand = await errandOf(caller, options);
      const { takeItems } = await import("./queue/take.ts");
      if ("caller" in errand)
        await beating(caller, errand.setting, () => takeItems(errand, Number.POSITIVE_INFINITY));
      if (!options.test) await upkeepIfDue(session);
      return drained;
    });
  }

  resume<P extends ParamDefaults>(
    job: JobDefinition<P>,
    runId: string,
    options?: ResumeOptions,
  ): Promise<RunRecord> {
    return this.redo(job, runId, [], options);
  }

  /** Runs these steps and their dependents again. No effect is sent again. */
  redo<P extends ParamDefaults>(
    job: JobDefinition<P>,
    runId: string,
    steps: readonly string[],
    options: ResumeOptions = {},
  ): Promise<RunRecord> {
    return this.#track(async (session) => {
      refuseUnknownKeys(options, RESUME_KEYS, "resume");
      const run = await findRun(session, runId);
      return withOthers(await resumeJob(await Caller.of(session, job as JobDefinition, options), run, steps));
    });
  }

  /** Runs whichever of these jobs are due, side by side. A job is enabled the first time that it is given. */
  tick(jobs: readonly AnyJob[], options: TickOptions = {}): Promise<RunRecord[]> {
    return this.#track(async (session) => (await scheduler()).tickJobs(session, jobs, options));
  }

  /** Ticks until the signal is aborted or this is closed. Runs under way are then interrupted. */
  worker(jobs: readonly AnyJob[], options: TickOptions = {}): Promise<void> {
    this.#workers ??= new AbortController();
    const { signal } = this.#workers;
    return this.#track(async (session) => (await scheduler()).workOnJobs(session, jobs, options, signal));
  }

  enable(job: AnyJob): Promise<void> {
    return this.#track(async (session) => (await scheduler()).enableJob(session, job));
  }

  async disable(name: string): Promise<void> {
    await this.#track(async (session) => (await scheduler()).disable(session, name));
  }

  show(runId: string): Promise<RunRecord> {
    return this.#track(async (session) => {
      await recoverAll(session);
      return loadRecord(session, await findRun(session, runId));
    });
  }

  /** Waits for the calls under way. */
  close(): Promise<void> {
    this.#workers?.abort();
    this.#closing ??= Promise.allSettled(this.#calls).then(() => this.#session.close());
    return this.#closing;
  }

  async #track<T>(work: (session: Session) => Promise<T>): Promise<T> {
    if (this.#closing) throw new Error("This kenpin has been closed. Call open() again.");
    const call = work(this.#session).then((value) => this.#session.desk.clear()?.then(() => value) ?? value);
    this.#calls.add(call);
    try {
      return await call;
    } finally {
      this.#calls.delete(call);
    }
  }
}
