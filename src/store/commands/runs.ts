import type { AlertRow, Watch } from "../../core/alerts/state.ts";
import { afterRun, type RunItem } from "../../core/items.ts";
import { type Ending, isFinished } from "../../core/outcomes.ts";
import type { AwakeTime, LockKey, RunKey, RunRow, StepRow } from "../../core/rows.ts";
import { command, find, get } from "../store.ts";
import { watchCutShort, watchRun } from "./alerts.ts";
import { mustBeFinished } from "./claim.ts";
import { moveItem } from "./items.ts";
import { type Lease, owned } from "./lease.ts";
import { revised } from "./ledger.ts";
import { readLocks, removeHolders } from "./locks.ts";
import { type Product, type StockRows, shelve, stockReads } from "./stock.ts";

export function saveSteps(lease: Lease, rows: readonly StepRow[], removed: readonly StepRow[] = []) {
  return command({ run: get("runs", lease) }, ({ run }, changes) => {
    owned(run, lease);
    for (const row of rows) changes.put("steps", row);
    for (const row of removed) changes.remove("steps", row);
  });
}

export interface Closing {
  /** Rows that have yet to be saved. */
  steps: readonly StepRow[];
  ending: Ending;
  /** One of its effects is still unknown. */
  unsettled: boolean;
  generated: boolean;
  orphans: RunRow["orphans"];
  release: readonly LockKey[];
  item: RunItem | undefined;
  product: Product | undefined;
  watch: Watch;
}

export interface Closed {
  run: RunRow;
  alert: AlertRow | undefined;
}

/** A run's ending, its item's status, the stock that it made, its alert and the release of its locks are one change. */
export function endRun(lease: Lease, closing: Closing) {
  const { unsettled, orphans, release, product } = closing;
  const reads = {
    run: get("runs", lease),
    locks: readLocks(release),
    queue: closing.item && get("queues", { name: closing.item.queue }),
    item: closing.item && get("items", closing.item),
    alert: get("alerts", lease),
    job: closing.watch.hasGoal ? get("jobs", { name: lease.job }) : undefined,
  };
  return command(product ? { ...reads, ...stockReads(product) } : reads, (rows, changes, now): Closed => {
    const { locks, queue, item } = rows;
    const run = owned(rows.run, lease);
    // A cancellation that comes when all is done has come too late.
    const isCancelled = run.ending.status === "CANCELLED" && !isFinished(closing.ending.outcome);
    const ending =
      (product && run.mode === "live" && shelve(changes, run, product, rows as StockRows, now)) ||
      (isCancelled ? run.ending : closing.ending);
    // An item under review is not taken again, so only this brings a later call back to repeat the read.
    const isUnread = item !== undefined && ending.status === "EFFECT_UNCONFIRMED";
    const ended: RunRow = {
      ...run,
      owner: null,
      ending,
      carry:
        (unsettled && !isCancelled) || isUnread || (ending.status === "INTERRUPTED" && mustBeFinished(run))
          ? 1
          : null,
      orphans,
      generated: run.generated ?? (closing.generated || undefined),
      endedAt: now,
    };
    if (run.item?.edited) ended.item = { ...run.item, edited: undefined };
    if (typeof product?.fields.title === "string") ended.title = product.fields.title;
    if (product?.channel) ended.channel = product.channel;
    for (const step of closing.steps) changes.put("steps", step);
    changes.put("runs", ended);
    removeHolders(
      changes,
      locks,
      (holder) => holder.seq === run.seq && holder.runId === run.id && holder.owner === lease.owner,
    );
    if (queue && run.item && item?.state === "taken" && item.run?.id === run.id) {
      const after = afterRun(item, run.job, run.item.flow, ending, queue.nextPosition);
      changes.put("queues", moveItem(changes, queue, { before: item, after }, now));
    }
    return { run: ended, alert: watchRun(changes, rows, { ...closing.watch, ending, run: ended }, now) };
  });
}

/** Stops picking up a run that keeps being interrupted. Its item stays failed. */
export function giveUp(seen: RunRow, reason: string) {
  return command(
    { run: get("runs", seen), item: seen.item && get("items", seen.item) },
    ({ run, item }, changes) => {
      if (run?.owner !== null) return;
      changes.put("runs", { ...run, carry: null, ending: { ...run.ending, reason } });
      if (item?.run?.id === run.id) changes.put("items", { ...item, state: "failed", reason });
    },
  );
}

/** A run or, with `seq` 0, a holder of locks that belongs to no run and is known by its `runId`. */
export type Held = RunKey & { runId?: string };

/**
 * Takes runs away from an owner that can no longer work on them, with their locks and their claims to be
 * sending. The runs need no new ending: they were recorded as interrupted when they began.
 */
export function disown(owner: string, runs: readonly Held[], noticed: AwakeTime) {
  const reads = {
    rows: runs.map((key) => get("runs", key)),
    locks: find("locks", {}),
    sending: find("ledger", { sender: owner }),
    alerts: runs.map((key) => get("alerts", key)),
  };
  const isListed = (key: Held) =>
    runs.some(
      ({ job, seq, runId }) => job === key.job && seq === key.seq && (seq > 0 || runId === key.runId),
    );
  return command(reads, ({ rows, locks, sending, alerts }, changes, now) => {
    for (const run of rows) if (run?.owner === owner) changes.put("runs", { ...run, owner: null });
    for (const entry of sending.filter(isListed)) {
      changes.put("ledger", revised(entry, { sender: null, senderEnded: noticed }, now));
    }
    removeHolders(changes, locks, (holder) => holder.owner === owner && isListed(holder));
    const cutShort = rows.flatMap((run) => (run?.owner === owner ? [run] : []));
    return watchCutShort(changes, cutShort, alerts, now);
  });
}
