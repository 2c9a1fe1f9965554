import type { ItemRow } from "../../core/items.ts";
import { type Ending, ending, isFinished, SUCCESS } from "../../core/outcomes.ts";
import { briefRecord, type RunRecord } from "../../core/record.ts";
import { GATE, isOwnStep, type LockKey } from "../../core/rows.ts";
import type { Claim } from "../../store/commands/claim.ts";
import { type Closed, type Closing, endRun } from "../../store/commands/runs.ts";
import type { Product } from "../../store/commands/stock.ts";
import { allowSleep, keepAwake } from "../../system/keep-awake.ts";
import type { Caller } from "../call.ts";
import { tellMirror } from "../queue/mirror.ts";
import type { FillBrief } from "../queue/rules.ts";
import { loadRun } from "../records.ts";
import { abandon } from "../recover.ts";
import type { Setting } from "../setting.ts";
import { writeViews } from "../views.ts";
import { Run } from "./run.ts";
import { heedStops, ignoreStops } from "./stops.ts";
import { faultOf, walkJob } from "./walk.ts";

export interface Plan {
  setting: Setting;
  locks: readonly LockKey[];
  redo?: readonly string[];
  /** The run's item, if the caller has just read it. */
  source?: ItemRow;
  /** Picked up on the way to another run. `exec`'s command would do today's work, not that run's. */
  isEarlier?: boolean;
  /** Told once its success is on its way to the store. Whatever is written next shares that commit. */
  onSuccess?(): void;
}

/** Works on a run that has been claimed until it finishes or stops, and records how it ended. */
export async function execute(
  caller: Caller,
  { run: row, created, hasKin, opened }: Extract<Claim, { kind: "claimed" }>,
  plan: Plan,
): Promise<RunRecord> {
  const { session } = caller;
  const { setting } = plan;
  let run: Run | undefined;
  let record: RunRecord;
  const staysAwake = caller.job.keepAwake !== false;
  if (staysAwake) keepAwake();
  try {
    if (session.cluster && row.host !== session.cluster.name) await session.cluster.arrivals.adopt(row);
    const stored = hasKin ? await loadRun(session, row) : { run: row, steps: [] };
    run = new Run(caller, setting, stored, created);
    run.journal.foreseen = opened;
    run.maySend = !(plan.isEarlier && caller.job.attached);
    heedStops(run);
    caller.onRun?.();
    caller.emit?.({ type: "run_began", job: row.job, runId: row.id, resumed: !created, item: row.item?.key });
    const isBare = created && !(row.item?.hasFiles || row.fill || setting.inputs || setting.queue?.onStatus);
    if (!isBare) run.journal.withdrawForeseen();
    if (setting.queue?.onStatus) await tellMirror(caller, setting);
    let worked: Worked;
    try {
      worked = await (isBare ? walkJob(run, true) : work(run, created, plan));
    } catch (error) {
      worked = { end: faultOf(error, "kenpin could not go on") };
    }
    run.end();
    const isLingering = run.stragglers.length > 0;
    const closing = run.journal.apply(endRun(run.journal.lease, closingOf(run, worked, plan.locks)));
    if (worked.end === SUCCESS && !isLingering) plan.onSuccess?.();
    record = tellEnd(run, await closing, isLingering);
  } catch (error) {
    run?.end();
    await whenStragglersEnd(caller, run, () => abandon(session, row));
    throw error;
  } finally {
    if (run) ignoreStops(run);
    if (staysAwake) allowSleep();
  }
  if (setting.queue?.onStatus) await tellMirror(caller, setting);
  return caller.ended(record);
}

function withExitCode({ caller }: Run, end: Ending): Ending {
  const rc = caller.job.attached?.exitCode;
  return rc && !isFinished(end.outcome) ? { ...end, rc } : end;
}

interface Worked {
  end: Ending;
  product?: Product;
}

/** Walks the job, with all that may come before and after. */
async function work(run: Run, created: boolean, { redo = [], source }: Plan): Promise<Worked> {
  const { row, caller } = run;
  const { fill } = run.setting;
  if (row.discarded) {
    const next = `kenpin trash restore ${row.discarded}`;
    return { end: { ...ending("CANCELLED", "Its item has been discarded."), next } };
  }
  if (!created)
    await prepareToResume(run, row.item?.edited ? [...run.journal.rows.keys()].filter(isOwnStep) : redo);
  if (row.item?.hasFiles) await (await import("../queue/item-files.ts")).fetchItemFiles(run, source);
  if (row.fill && fill) {
    const taken_titles = await (await import("../queue/fill.ts")).takenTitles(caller.session, fill);
    run.fill = { ...row.fill, taken_titles } as FillBrief;
  }
  if (run.setting.inputs || run.journal.rows.has(GATE)) await (await import("../gate/gate.ts")).passGate(run);
  const { end, returned } = await walkJob(run);
  if (!row.fill || !fill || end !== SUCCESS) return { end };
  const made = await (await import("../queue/product.ts")).productOf(run, fill, returned);
  return "outcome" in made ? { end: made } : { end, product: made };
}

async function prepareToResume(run: Run, redo: readonly string[]): Promise<void> {
  const { journal, seals, folder } = run;
  for (const row of journal.rows.values()) {
    if (row.state !== "passed" && !row.files && !row.effect && row.attempts > 0) folder.setAside(row);
  }
  if (redo.length === 0) return;
  // An effect is not sent again, so all that redoing it can do about a broken seal is to let the files go.
  const broken = redo.filter((name) => seals.changeIn(name));
  const rows = journal.redoing(redo.map((name) => journal.rowOf(name)));
  await run.discard(rows.map((row) => (broken.includes(row.name) ? { ...row, files: undefined } : row)));
  for (const name of broken) {
    seals.watch(name, undefined);
    folder.setAside(journal.rowOf(name));
  }
}

function closingOf(run: Run, worked: Worked, locks: readonly LockKey[]): Closing {
  const { caller, journal, setting, row } = run;
  const { ledger, shared } = run.inUse;
  const end = withExitCode(run, setting.secrets.maskStop(worked.end));
  const orphans = end.status === "EFFECT_OUTDATED" ? [...run.ledger.unmatched()] : undefined;
  const held = shared ? [...locks, ...shared.locks] : locks;
  return {
    steps: journal.takeUnsent(),
    ending: end,
    product: worked.product,
    watch: caller.watch,
    item: row.mode === "live" ? row.item : undefined,
    generated: journal.hasGenerated,
    unsettled: !isFinished(end.outcome) && ledger?.hasUnknown() === true,
    orphans: orphans?.length ? orphans.map(({ channel, key }) => ({ channel, key })) : undefined,
    release: run.stragglers.length > 0 || caller.session.owner.isLingering ? [] : held,
  };
}

function tellEnd(run: Run, { run: row, alert }: Closed, isLingering: boolean): RunRecord {
  const { session, watch } = run.caller;
  if (row.mode === "live") session.desk.note(row.job, alert, row.ending.outcome, watch.hasGoal);
  if (isLingering) whenStragglersEnd(run.caller, run, () => abandon(session, row));
  const isOnlyCounted =
    run.caller.onEnded && !run.caller.emit && row.ending === SUCCESS && !run.folder.exists;
  if (isOnlyCounted) return briefRecord(row);
  const record = run.record(row);
  writeViews(record);
  return record;
}

function whenStragglersEnd({ session }: Caller, run: Run | undefined, action: () => Promise<void>) {
  if (!run?.stragglers.length) return action();
  const done: Promise<unknown> = Promise.allSettled(run.stragglers)
    .then(action)
    .finally(() => session.lingering.delete(done));
  session.lingering.add(done);
}
