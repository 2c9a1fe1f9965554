import { digest } from "../../core/hash.ts";
import { afterRun, type ItemRow, type QueueRow, type RunItem, taken } from "../../core/items.ts";
import { canonical } from "../../core/json.ts";
import { CUT_SHORT, isFinished } from "../../core/outcomes.ts";
import type { JobRow, LockRow, Mend, RunKey, RunRow, StepRow } from "../../core/rows.ts";
import { blockOf } from "../../core/tally.ts";
import { type Changes, command, count, find, get, rivalsFor } from "../store.ts";
import { itemReads, moveItem } from "./items.ts";
import { addHolder, type Blocked, blockerOf, type LockWish, readLocks } from "./locks.ts";

export interface Claimant {
  owner: string;
  /** The job's own lock first. */
  locks: readonly LockWish[];
  /** The runs that this call is nested in. */
  family: readonly string[];
  /** Whether the run can go on only on another host. */
  isOutOfReach?(run: RunRow): boolean;
}

export type Claim =
  | { kind: "locked"; blocked: Blocked }
  | { kind: "finished"; run: RunRow }
  | { kind: "elsewhere"; run: RunRow }
  /** With `hasKin`, the store may already hold steps or effects of its identity. */
  | { kind: "claimed"; run: RunRow; created: boolean; hasKin: boolean; opened?: StepRow };

/** The run that a call would make, if its identity has none. */
export type Draft = Pick<
  RunRow,
  | "job"
  | "id"
  | "mode"
  | "params"
  | "identity"
  | "content"
  | "scope"
  | "date"
  | "slot"
  | "origin"
  | "rerun"
  | "host"
  | "item"
  | "fill"
> & {
  /** The step that it is expected to begin with, to be recorded as begun. */
  opening?: StepRow;
};

export interface CallOptions {
  again?: boolean;
  /** Earlier runs that this call has already picked up. Without it, they are not looked for. */
  handled?: ReadonlySet<number>;
  /** The draft's item as it was seen, and the least time between two items of its queue. */
  take?: { seen: ItemRow; intervalMs: number };
}

export type CallClaim =
  | Claim
  | { kind: "earlier"; runs: RunRow[] }
  | { kind: "id_taken" }
  | { kind: "item_gone" }
  | { kind: "too_soon"; ms: number };

interface Held {
  locks: readonly (LockRow | undefined)[];
  queue?: QueueRow;
  item?: ItemRow;
}

const NEWEST = { downBy: "seq", limit: 1 } as const;

/** Finds or makes the run for a call, and takes its locks and its item, in one step. */
export function claimCall(draft: Draft, claimant: Claimant, { again, handled, take }: CallOptions) {
  const { job, identity, content } = draft;
  const isUntried = take !== undefined && take.seen.results?.[job] === undefined;
  const reads = {
    jobRow: get("jobs", { name: job }),
    locks: readLocks(claimant.locks),
    last: identity === null || isUntried ? undefined : find("runs", { job, identity }, NEWEST),
    alike: content === null ? undefined : find("runs", { job, identity, content }, NEWEST),
    carried:
      handled && draft.mode === "live" ? find("runs", { job, carry: 1 }, { downBy: "seq" }) : undefined,
    sameId: again ? count("runs", { id: draft.id }) : rivalsFor(draft.id),
    queue: take && get("queues", { name: take.seen.queue }),
    item: take && get("items", take.seen),
  };
  return command(reads, (rows, changes, now): CallClaim => {
    const { jobRow, last, alike, carried, sameId, queue, item } = rows;
    if (!jobRow) throw new Error(`The job ${job} has not been bound.`);
    const same = last?.[0]?.content === content ? last[0] : undefined;
    const own = again ? undefined : same;
    const earlier = carried?.filter(
      (run) =>
        run.owner !== claimant.owner &&
        run.seq !== own?.seq &&
        !handled?.has(run.seq) &&
        !claimant.isOutOfReach?.(run),
    );
    if (earlier?.length) return { kind: "earlier", runs: earlier.reverse() };
    if (take) {
      if (item?.status !== take.seen.status || item.updatedAt !== take.seen.updatedAt)
        return { kind: "item_gone" };
      const ms = Math.min(
        take.intervalMs,
        (queue?.lastTakenAt ?? Number.NEGATIVE_INFINITY) + take.intervalMs - now,
      );
      if (ms > 0) return { kind: "too_soon", ms };
    }
    if (own) {
      const claim = takeOver(
        changes,
        take ? { ...own, interruptions: undefined } : own,
        claimant,
        rows,
        now,
        draft.item,
      );
      if (claim.kind !== "locked") noteLatest(changes, jobRow, own);
      return claim;
    }
    const blocked = blockerFor(same, claimant, rows);
    if (blocked) return { kind: "locked", blocked };
    if (sameId > 0) return { kind: "id_taken" };
    const { scope, repeats, acted } = lineage(draft, same, alike?.[0]);
    const run: RunRow = {
      job,
      seq: jobRow.runs + 1,
      id: draft.id,
      mode: draft.mode,
      params: draft.params,
      identity,
      content,
      scope,
      repeats,
      date: draft.date,
      slot: draft.slot,
      origin: draft.origin,
      rerun: draft.rerun,
      host: draft.host,
      item: draft.item,
      fill: draft.fill,
      owner: claimant.owner,
      ending: CUT_SHORT,
      acted,
      carry: mustBeFinished(draft) ? 1 : null,
      orphans: undefined,
      generated: undefined,
      startedAt: now,
      endedAt: null,
    };
    hold(changes, run, claimant, rows, now);
    noteLatest(changes, jobRow, run);
    const hasKin = (same ?? alike?.[0] ?? item?.results?.[job]) !== undefined;
    const opened = draft.opening && !hasKin ? { ...draft.opening, seq: run.seq, startedAt: now } : undefined;
    if (opened) changes.put("steps", opened);
    return { kind: "claimed", run, created: true, hasKin, opened };
  });
}

/** Takes up a run by name. With `reopen`, even a finished one. `asked` is a person's request for it. */
export function claimRun(
  seen: RunKey & Pick<RunRow, "item" | "mode">,
  claimant: Claimant,
  reopen: boolean,
  asked?: Omit<Mend, "at">,
) {
  const ofItem = seen.item && seen.mode === "live" ? itemReads(seen.item) : undefined;
  const reads = {
    run: get("runs", seen),
    locks: readLocks(claimant.locks),
    queue: ofItem?.queue,
    item: ofItem?.item,
  };
  return command(reads, ({ run, locks, queue, item }, changes, now): Claim => {
    if (!run) throw new Error(`The job ${seen.job} has no run number ${seen.seq}.`);
    // An item that has moved on to another job is no longer this run's to change.
    const held = item?.run?.id === run.id ? { locks, queue, item } : { locks };
    const isCutShort = run.ending.status === "INTERRUPTED";
    const stopped = {
      ...run,
      ending: reopen ? CUT_SHORT : run.ending,
      mends: asked ? [...(run.mends ?? []), { ...asked, at: now }] : run.mends,
      interruptions: isCutShort ? (run.interruptions ?? 0) + 1 : undefined,
    };
    if (isFinished(stopped.ending.outcome)) return { kind: "finished", run };
    return takeOver(
      changes,
      stopped,
      claimant,
      held,
      now,
      run.item && { ...run.item, fields: held.item?.fields ?? run.item.fields },
    );
  });
}

/** An interrupted run is picked up by the job's next call if it has an item, a product or a begun effect. */
export function mustBeFinished(run: Pick<RunRow, "mode" | "item" | "fill"> & { acted?: boolean }): boolean {
  return run.mode === "live" && (run.acted || run.item !== undefined || run.fill !== undefined);
}

function takeOver(
  changes: Changes,
  stopped: RunRow,
  claimant: Claimant,
  rows: Held,
  now: number,
  item: RunItem | undefined,
): Claim {
  if (isFinished(stopped.ending.outcome)) {
    if (rows.queue && rows.item && item) {
      const after = afterRun(
        taken(rows.item, refTo(stopped), item.flow),
        stopped.job,
        item.flow,
        stopped.ending,
        0,
      );
      changes.put("queues", moveItem(changes, rows.queue, { before: rows.item, after }, now));
    }
    return { kind: "finished", run: stopped };
  }
  const blocked = blockerFor(stopped, claimant, rows);
  if (blocked) return { kind: "locked", blocked };
  if (claimant.isOutOfReach?.(stopped)) return { kind: "elsewhere", run: stopped };
  const isEdited =
    item && (stopped.item?.edited || canonical(item.fields) !== canonical(stopped.item?.fields));
  const run: RunRow = {
    ...stopped,
    item: isEdited ? { ...item, edited: true } : item,
    owner: claimant.owner,
    ending: CUT_SHORT,
    carry: mustBeFinished(stopped) ? 1 : stopped.carry,
    endedAt: null,
  };
  hold(changes, run, claimant, rows, now);
  changes.remove("tallies", blockOf(run));
  return { kind: "claimed", run, created: false, hasKin: true };
}

// However many runs a job allows at once, one identity never has two.
function blockerFor(same: RunRow | undefined, claimant: Claimant, { locks }: Held): Blocked | undefined {
  const holder = same && locks[0]?.holders.find(({ scope }) => scope === same.scope);
  if (holder) return { lock: { kind: "job", name: holder.job }, holder, sameRun: true };
  return blockerOf(claimant.locks, locks, claimant.family);
}

function refTo({ job, seq, id }: RunRow) {
  return { job, seq, id };
}

function hold(changes: Changes, run: RunRow, { owner, locks }: Claimant, rows: Held, now: number): void {
  const { job, seq, id: runId, scope } = run;
  changes.put("runs", run);
  addHolder(changes, locks, rows.locks, { owner, job, seq, runId, scope, since: now });
  if (!rows.queue || !rows.item || !run.item) return;
  const move = { before: rows.item, after: taken(rows.item, refTo(run), run.item.flow) };
  // Looking again at an item under review is no new work, and must not use up the queue's pace.
  const isPaced = run.item.paced && rows.item.state !== "needs_review";
  changes.put(
    "queues",
    moveItem(changes, isPaced ? { ...rows.queue, lastTakenAt: now } : rows.queue, move, now),
  );
}

function noteLatest(changes: Changes, job: JobRow, run: RunRow): void {
  const runs = Math.max(job.runs, run.seq);
  const latest = run.mode === "live" ? run.seq : job.latest;
  const call = run.mode === "live" ? undefined : job.call;
  if (runs !== job.runs || latest !== job.latest || call !== job.call)
    changes.put("jobs", { ...job, runs, latest, call });
}

// Running an identity again keeps its effect keys, and so does a return to content that was never acted on.
// A return to content that was gets new ones, and a warning.
function lineage(
  draft: Draft,
  same: RunRow | undefined,
  alike: RunRow | undefined,
): Pick<RunRow, "scope" | "repeats" | "acted"> {
  const kin = same ?? (alike?.acted ? undefined : alike);
  if (kin) return { scope: kin.scope, repeats: kin.repeats, acted: kin.acted };
  return { scope: alike ? digest([alike.scope, "return"]) : draft.scope, repeats: alike?.id, acted: false };
}
