import type { Holder, LockKey, LockRow } from "../../core/rows.ts";
import { type Changes, command, type Get, get } from "../store.ts";

export interface LockWish extends LockKey {
  /** Holders at once. */
  capacity: number;
}

export interface Blocked {
  lock: LockKey;
  holder: Holder;
  /** The holder has the very run that is wanted, so room in the lock is no help. */
  sameRun?: true;
}

type Loaded = readonly (LockRow | undefined)[];

export function readLocks(locks: readonly LockKey[]) {
  // V8 lays out the result of `map` differently once it is optimised, and all that read it must then be optimised again.
  const reads: Get<"locks">[] = [];
  for (let index = 0; index < locks.length; index++) reads[index] = get("locks", locks[index] as LockKey);
  return reads;
}

/** What stands in the way of taking all of these locks. Named locks held by `family` runs do not. */
export function blockerOf(
  wishes: readonly LockWish[],
  rows: Loaded,
  family: readonly string[],
): Blocked | undefined {
  for (let index = 0; index < wishes.length; index++) {
    const { kind, name, capacity } = wishes[index] as LockWish;
    const all = rows[index]?.holders;
    if (!all || all.length < capacity) continue;
    const holders = kind === "job" ? all : all.filter(({ runId }) => !family.includes(runId));
    const [holder] = holders;
    if (holder && holders.length >= capacity) return { lock: { kind, name }, holder };
  }
  return undefined;
}

export function addHolder(changes: Changes, locks: readonly LockKey[], rows: Loaded, holder: Holder): void {
  for (let index = 0; index < locks.length; index++) {
    const { kind, name } = locks[index] as LockKey;
    const held = rows[index]?.holders;
    changes.put("locks", { kind, name, holders: held ? held.toSpliced(held.length, 0, holder) : [holder] });
  }
}

export function removeHolders(changes: Changes, rows: Loaded, leaves: (holder: Holder) => boolean): void {
  for (let lock = 0; lock < rows.length; lock++) {
    const row = rows[lock];
    if (!row) continue;
    let { holders } = row;
    for (let index = holders.length - 1; index >= 0; index--)
      if (leaves(holders[index] as Holder)) holders = holders.toSpliced(index, 1);
    if (holders === row.holders) continue;
    if (holders.length > 0) changes.put("locks", { kind: row.kind, name: row.name, holders });
    else changes.remove("locks", row);
  }
}

/** Takes all of the locks or none, so that two takers cannot each wait for the other. */
export function takeLocks(
  wishes: readonly LockWish[],
  holder: Omit<Holder, "since">,
  family: readonly string[],
) {
  return command({ rows: readLocks(wishes) }, ({ rows }, changes, now) => {
    const blocked = blockerOf(wishes, rows, family);
    if (!blocked) addHolder(changes, wishes, rows, { ...holder, since: now });
    return blocked;
  });
}

/** Releases what one step of a run holds or, without `step`, all that the run holds. */
export function releaseLocks(locks: readonly LockKey[], by: Pick<Holder, "owner" | "runId" | "step">) {
  return command({ rows: readLocks(locks) }, ({ rows }, changes) => {
    removeHolders(changes, rows, (holder) => isHeldBy(holder, by));
  });
}

function isHeldBy(holder: Holder, { owner, runId, step }: Pick<Holder, "owner" | "runId" | "step">): boolean {
  return holder.runId === runId && holder.owner === owner && (step === undefined || holder.step === step);
}
