import { setMaxListeners } from "node:events";
import type { Watch } from "../core/alerts/state.ts";
import { minuteOf, type Zone } from "../core/calendar.ts";
import { type Duration, toMs } from "../core/duration.ts";
import { UsageError } from "../core/errors.ts";
import { mapValues } from "../core/json.ts";
import type { Ending } from "../core/outcomes.ts";
import { resolveParams } from "../core/params.ts";
import { type RunRecord, recordWithoutRun } from "../core/record.ts";
import type { Mend, RunRow } from "../core/rows.ts";
import { NO_SECRETS } from "../core/secrets.ts";
import {
  type CallClaim,
  type CallOptions,
  type Claim,
  type Claimant,
  claimCall,
  claimRun,
  type Draft,
} from "../store/commands/claim.ts";
import { noteCall } from "../store/commands/days.ts";
import { watchReuse } from "./alerts/refusal.ts";
import { bind } from "./bind.ts";
import type { JobDefinition } from "./definition.ts";
import { type Listener, tolerant } from "./events.ts";
import { filesElsewhere, otherHost } from "./host.ts";
import { withOtherId } from "./identity.ts";
import { lockedOut, outwait, PARENT_RUNS, type Patience } from "./locks.ts";
import { loadRecord, refuseLiveUnderTest } from "./records.ts";
import { recoverAbandoned } from "./recover.ts";
import { execute, type Plan } from "./run/execute.ts";
import type { Session } from "./session.ts";
import { type Setting, settingFor } from "./setting.ts";
import { refreshViews } from "./views.ts";

export interface ResumeOptions {
  /** How long to wait for a lock. Default: not at all. */
  wait?: Duration;
  /** Stops the call: its commands are ended, and the run is recorded as interrupted. */
  signal?: AbortSignal;
  onEvent?: Listener;
  /** Goes on with copies of the inputs that have outlived their greatest age. */
  staleOk?: boolean;
  /** A run keeps its own params. These fill in any that the job has come to require since. */
  params?: Readonly<Record<string, unknown>>;
}

export type Subject = Pick<RunRow, "job" | "mode" | "params">;

/** One call of a job. It claims runs, waits for their locks and reports them. */
export class Caller {
  readonly session: Session;
  readonly job: JobDefinition;
  readonly zone: Zone;
  readonly emit: Listener | undefined;
  readonly patience: Patience;
  readonly staleOk: boolean;
  readonly family: readonly string[] = process.env[PARENT_RUNS]?.split(" ") ?? [];
  /** Runs at once. */
  concurrency: number;
  /** The scheduled time that this call stands for. */
  slot: number | undefined;
  readonly watch: Watch;
  /** Told as each run begins. */
  onRun: (() => void) | undefined;
  /** Told of each record, by a caller that only counts them. */
  onEnded: ((record: RunRecord) => void) | undefined;
  readonly #given: Readonly<Record<string, unknown>>;

  private constructor(session: Session, job: JobDefinition, zone: Zone, options: ResumeOptions) {
    this.session = session;
    this.job = job;
    this.zone = zone;
    this.concurrency = job.concurrency ?? 1;
    this.#given = options.params ?? {};
    // Any number of calls and steps may share one signal.
    if (options.signal) setMaxListeners(0, options.signal);
    this.staleOk = options.staleOk === true;
    this.emit = tolerant(options.onEvent);
    this.watch = session.desk.watch(job, this.emit);
    this.patience = {
      leftMs: toMs(options.wait ?? 0),
      signal: options.signal,
      onWait: ({ reason }) => this.emit?.({ type: "waiting", reason }),
    };
  }

  static async of(session: Session, job: JobDefinition, options: ResumeOptions): Promise<Caller> {
    if (session.abandoned.length > 0) await recoverAbandoned(session);
    const zone = await bind(session, job);
    if (job.failover) await session.cluster?.failOver([job.name]);
    return new Caller(session, job, zone, options);
  }

  /** A call of another job on this one's behalf. */
  handOver(job: JobDefinition): Promise<Caller> {
    return Caller.of(this.session, job, {
      wait: Math.max(0, this.patience.leftMs),
      signal: this.patience.signal,
      onEvent: this.emit,
    });
  }

  get isStopped(): boolean {
    return this.patience.signal?.aborted === true;
  }

  get today(): string {
    return minuteOf(this.zone, this.session.store.now()).date;
  }

  claimant(setting: Setting): Claimant {
    // A drain may work on fewer at once than the job allows, and leave the rest to other hosts.
    const capacity = Math.max(this.concurrency, this.job.concurrency ?? 1);
    const own = { kind: "job", name: this.job.name, capacity } as const;
    const { owner, cluster } = this.session;
    return {
      owner: owner.id,
      locks: [own, ...setting.locks],
      family: this.family,
      isOutOfReach: cluster?.isOutOfReach,
    };
  }

  /** Claims the draft's identity. Resolves to undefined if a lock was waited for and is worth trying again. */
  claim(
    draft: Draft,
    claimant: Claimant,
    options: CallOptions,
  ): Promise<Exclude<CallClaim, { kind: "id_taken" }> | undefined> {
    return this.session.store.apply(claimCall(draft, claimant, options)).then((claim) => {
      if (claim.kind === "id_taken") return this.claim(withOtherId(draft), claimant, options);
      if (claim.kind !== "locked") return claim;
      return outwait(this, claim.blocked, claimant.locks, this.patience).then((isFree) =>
        isFree ? undefined : claim,
      );
    });
  }

  /** Takes a stopped run further. With `redo`, those steps and their dependents run again. */
  async resume(
    run: RunRow,
    plan: Pick<Plan, "redo" | "isEarlier"> = {},
    asked?: Omit<Mend, "at">,
  ): Promise<RunRecord> {
    const { job, session } = this;
    const { redo = [] } = plan;
    if (run.job !== job.name)
      throw new UsageError(`Run ${run.id} belongs to the job ${run.job}, not to ${job.name}.`);
    refuseLiveUnderTest(run);
    const setting = await this.settingOf(run);
    const elsewhere = job.host && otherHost(job, setting, session);
    if (elsewhere) return this.withoutRun(run, elsewhere);
    const claimant = this.claimant(setting);
    for (;;) {
      const claim = await session.store.apply(claimRun(run, claimant, redo.length > 0, asked));
      if (claim.kind === "locked" && (await outwait(this, claim.blocked, claimant.locks, this.patience)))
        continue;
      return this.follow(claim, run, { ...plan, setting, locks: claimant.locks });
    }
  }

  /** An earlier run that the job no longer fits is reported, and does not stand in the way of new work. */
  async pickUp(run: RunRow): Promise<RunRecord> {
    try {
      return await this.resume(run, { isEarlier: true });
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      const record = await loadRecord(this.session, run);
      return this.ended({
        ...record,
        reason: `${record.reason} It cannot be taken further: ${error.message}`,
      });
    }
  }

  async settingOf({ params, mode, date }: RunRow): Promise<Setting> {
    const defaults = this.job.params;
    const required = Object.entries(this.#given).filter(([name]) => defaults?.[name] === null);
    const stillDeclared = Object.entries(params).filter(
      ([name]) => !defaults || Object.hasOwn(defaults, name),
    );
    const { values } = resolveParams(defaults, Object.fromEntries([...required, ...stillDeclared]));
    const masked = await settingFor(this.job, { params: values, mode, date });
    if (masked.secrets === NO_SECRETS) return masked;
    return settingFor(this.job, {
      params: mapValues(values, (value) => masked.secrets.reveal(value)),
      mode,
      date,
    });
  }

  follow(claim: Claim, subject: Subject, plan: Plan): Promise<RunRecord> {
    if (claim.kind === "locked") return this.withoutRun(subject, lockedOut(claim.blocked, this));
    if (claim.kind === "elsewhere")
      return this.withoutRun(subject, filesElsewhere(`Run ${claim.run.id}`, claim.run.host));
    return claim.kind === "claimed" ? execute(this, claim, plan) : this.#reuse(claim.run, subject);
  }

  async #reuse(run: RunRow, { job, mode }: Subject): Promise<RunRecord> {
    if (mode === "live") await watchReuse(this.session, job);
    return this.ended({ ...(await refreshViews(this.session, run)), reused: true });
  }

  /** Ends the call, or a part of it, before there is a run. */
  async withoutRun(subject: Subject, ending: Ending): Promise<RunRecord> {
    const { session, watch } = this;
    if (subject.mode === "live") {
      const alert = await session.store.apply(
        noteCall(subject.job, this.today, { call: { ending, at: this.session.store.now() } }, watch),
      );
      session.desk.note(subject.job, alert, ending.outcome, watch.hasGoal);
    }
    return this.ended(recordWithoutRun(subject, ending));
  }

  ended(record: RunRecord): RunRecord {
    this.onEnded?.(record);
    this.emit?.({ type: "run_ended", record });
    return record;
  }
}
