import { mapValues } from "../core/json.ts";
import { resolveParams } from "../core/params.ts";
import type { RunRecord } from "../core/record.ts";
import type { RunRow } from "../core/rows.ts";
import type { Caller, ResumeOptions, Subject } from "./call.ts";
import type { JobDefinition, OtherJob } from "./definition.ts";
import { otherHost } from "./host.ts";
import { draftRun } from "./identity.ts";
import { recordPlaces } from "./places.ts";
import { recoverFrom } from "./recover.ts";
import { plainCall, type Setting, settingFor } from "./setting.ts";
import { upkeepIfDue } from "./upkeep/due.ts";

export interface RunOptions<Given = Readonly<Record<string, unknown>>> extends Omit<ResumeOptions, "params"> {
  params?: Given;
  /** A run apart, in which no effect is sent. */
  test?: boolean;
  /** Makes a new run even if this identity is finished. Effects keep their keys, so nothing is sent twice. */
  again?: boolean;
}

/** A call whose params and settings are known. */
export interface Errand {
  caller: Caller;
  setting: Setting;
  subject: Subject;
  /** The params that differ from their defaults, before any secret in them is masked. */
  changed: RunRow["params"];
  /** The jobs that handed this call on, and this one. */
  chain: readonly string[];
}

export interface Called {
  /** The record that the call ended on. */
  own: RunRecord;
  /** Other records that count in its exit code, such as earlier runs that it picked up. */
  others: RunRecord[];
}

export async function errandOf(
  caller: Caller,
  options: RunOptions,
  before: readonly string[] = [],
): Promise<Errand | RunRecord> {
  const { session, job, zone } = caller;
  const { values, changed } = resolveParams(job.params, options.params ?? {});
  const mode = options.test || process.env.KENPIN_MODE === "test" ? "test" : "live";
  const facts = { params: values, mode, date: caller.today } as const;
  const elsewhere = job.host && otherHost(job, plainCall(job, facts), session);
  if (elsewhere) return caller.withoutRun({ job: job.name, mode, params: {} }, elsewhere);
  if (job.schedule && !job.queue && !job.fill && (job.oncePer ?? "slot") === "slot")
    caller.slot ??= (await import("./schedule/rules.ts")).latestSlot(job, zone.name, session.store.now());
  const setting = await settingFor(job, facts);
  recordPlaces(session, job, setting);
  const subject: Subject = {
    job: job.name,
    mode,
    params: mapValues(changed, (value) => setting.secrets.conceal(value)),
  };
  return { caller, setting, subject, changed, chain: [...before, job.name] };
}

/** Does what one call of a job does: a run, the next items of its queue, or tries until its stock is full. */
export async function callJob(
  caller: Caller,
  options: RunOptions,
  before?: readonly string[],
): Promise<Called> {
  const { job } = caller;
  const errand = await errandOf(caller, options, before);
  if (!("caller" in errand)) return { own: errand, others: [] };
  const called = await beating(caller, errand.setting, async () => {
    if (job.queue) return (await import("./queue/take.ts")).takeItems(errand);
    if (job.fill) return (await import("./queue/fill.ts")).fillStock(errand);
    return await runOnce(errand, options.again === true);
  });
  const upkeep = errand.subject.mode === "live" && upkeepIfDue(caller.session);
  if (upkeep) await upkeep;
  if (called.own.final_status !== "INPUT_REJECTED" || !job.onRejectedInput) return called;
  const instead = await callOther(errand, job.onRejectedInput);
  return instead ? { own: called.own, others: [...called.others, ...instead.others, instead.own] } : called;
}

/** Does a call's work between the pings of its heartbeat, if it has one. */
export function beating(
  caller: Caller,
  setting: Setting | undefined,
  work: () => Promise<Called>,
): Promise<Called> {
  if (!setting?.heartbeat) return work();
  return import("./alerts/heartbeat.ts").then(({ withHeartbeat }) => withHeartbeat(caller, setting, work));
}

export async function resumeBeating(
  caller: Caller,
  run: RunRow,
  resume: () => Promise<RunRecord>,
): Promise<Called> {
  const setting =
    caller.job.heartbeat && run.job === caller.job.name ? await caller.settingOf(run) : undefined;
  return beating(caller, setting, async () => ({ own: await resume(), others: [] }));
}

/** Calls another job with the params that the two share. Undefined if that would go round in a circle. */
export async function callOther(
  { caller, setting, changed, chain }: Errand,
  other: OtherJob,
): Promise<Called | undefined> {
  const job: JobDefinition = typeof other === "function" ? await other() : other;
  if (chain.includes(job.name)) return undefined;
  const params = Object.fromEntries(Object.entries(changed).filter(([name]) => name in (job.params ?? {})));
  return callJob(await caller.handOver(job), { params, test: setting.mode === "test" }, chain);
}

async function runOnce(errand: Errand, again: boolean): Promise<Called> {
  const { caller, setting, subject } = errand;
  const { session, job, patience } = caller;
  const now = session.store.now();
  const claimant = caller.claimant(setting);
  const others: RunRecord[] = [];
  const handled = new Set<number>();
  const live = new Set<number>();
  for (const path of job.attached ? (job.places?.(setting).lockDirs ?? []) : []) {
    const stop = await (await import("./lock-dir.ts")).takeLockDir(session, path, job.name, patience);
    if (stop) return { own: await caller.withoutRun(subject, stop), others };
  }
  for (;;) {
    const content =
      job.oncePer === "input" ? await (await import("./gate/gate.ts")).currentContent(caller, setting) : null;
    const passOver = live.size > 0 ? new Set([...handled, ...live]) : handled;
    const claim = await caller.claim(draftRun(errand, { now, content }), claimant, {
      again,
      handled: passOver,
    });
    // The holder of a lock may have died rather than finished, and left a run to pick up.
    if (!claim || claim.kind === "item_gone" || claim.kind === "too_soon") live.clear();
    else if (claim.kind !== "earlier")
      return { own: await caller.follow(claim, subject, { setting, locks: claimant.locks }), others };
    for (const run of claim?.kind === "earlier" ? claim.runs : []) {
      const isLive = run.owner !== null && !(await recoverFrom(session, run.owner));
      (isLive ? live : handled).add(run.seq);
      if (isLive) continue;
      const record = await caller.pickUp(run);
      if (record.run_id === null || caller.isStopped) return { own: record, others };
      if (!record.reused) others.push(record);
    }
  }
}

/** Takes a run further at a person's request. `redo` holds names or globs. */
export async function resumeJob(caller: Caller, run: RunRow, redo: readonly string[]): Promise<Called> {
  if (caller.job.oncePer === "input" && run.content === null && !run.acted && run.job === caller.job.name) {
    // Its inputs were rejected, so which run they belong to is still to be found out.
    return callJob(caller, { params: (await caller.settingOf(run)).params, test: run.mode === "test" });
  }
  const { stepsToRedo, whoAmI } = await import("./mending/request.ts");
  const action = redo.length > 0 ? "redo" : `resume${caller.staleOk ? " --stale-ok" : ""}`;
  const asked = { action, step: redo.join(", "), by: whoAmI() };
  const plan = { redo: await stepsToRedo(caller.session, run, redo) };
  return resumeBeating(caller, run, () => caller.resume(run, plan, asked));
}
