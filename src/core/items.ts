import { UsageError } from "./errors.ts";
import { copyOf, type JsonObject } from "./json.ts";
import { type Ending, isFinished, isLimit } from "./outcomes.ts";
import type { RunKey } from "./rows.ts";

export type ItemState = "waiting" | "running" | "done" | "failed" | "needs_review";

/** The owner's own words for where an item stands in one job. */
export interface Flow {
  from: string;
  failed: string;
  done: string;
  review: string;
  /** Shown in place of `failed` while the item's run is alive. */
  running?: string;
}

export const USUAL_FLOW: Flow = { from: "waiting", failed: "failed", done: "done", review: "needs_review" };

/** Statuses are compared exactly, so each is spelt one way wherever it was typed. */
export function statusNamed(given: string): string {
  const status = given.trim().normalize();
  if (status === "") throw new UsageError("A status cannot be blank.");
  return status;
}

export interface ItemKey {
  queue: string;
  key: string;
}

export interface RunRef extends RunKey {
  id: string;
}

export interface ItemRow extends ItemKey {
  status: string;
  /** Items are taken in this order. */
  position: number;
  fields: JsonObject;
  /** `taken` is written before the work begins, and reads as failed unless the run's owner is alive. */
  state?: Exclude<ItemState, "running"> | "taken";
  /** The status that it was last taken from. */
  from?: string;
  /** The run that last had it. */
  run?: RunRef;
  step?: string;
  reason?: string;
  /** How it ended in each job that has had it. */
  results?: Record<string, "done" | "failed" | null>;
  /** For stock: the run that made it, and what makes it unique. */
  madeBy?: RunRef;
  titleDigest?: string;
  bodyDigest?: string;
  /** For a dropped file: its path, and how it looked when it was hashed. */
  source?: string;
  stamp?: string;
  /** On PostgreSQL, the host that found the file. */
  host?: string;
  updatedAt: number;
}

export interface QueueRow {
  name: string;
  nextPosition: number;
  /** Items by status, and results by job, kept as they change so that no report has to count. */
  counts: Record<string, number>;
  results: Record<string, { done: number; failed: number }>;
  /** The jobs that work on it. A mirrored one has an `on_status` command. */
  flows: Record<string, Flow & { mirrored?: true }>;
  lastTakenAt: number | null;
  /** Numbers the messages to its mirror, so that they arrive in order. */
  messages: number;
}

/** The item that a run is for. */
export interface RunItem extends ItemKey {
  fields: JsonObject;
  flow: Flow;
  /** It has files, which belong in `_item`. */
  hasFiles?: true;
  /** Its job keeps to the queue's pace, and so uses it up. */
  paced?: true;
  /** Its fields have changed since the run's steps passed. */
  edited?: true;
}

export function emptyQueue(name: string): QueueRow {
  return { name, nextPosition: 1, counts: {}, results: {}, flows: {}, lastTakenAt: null, messages: 0 };
}

/** What a status means, for an item that no run has given it. */
export function stateOfStatus({ flows }: QueueRow, status: string): ItemState {
  const all = [...Object.values(flows), USUAL_FLOW];
  if (all.some(({ failed }) => failed === status)) return "failed";
  if (all.some(({ review }) => review === status)) return "needs_review";
  return all.some(({ done }) => done === status) ? "done" : "waiting";
}

function countOf(counts: Record<string, number>, name: string): number {
  return Object.hasOwn(counts, name) ? (counts[name] ?? 0) : 0;
}

export function stockOf(queue: QueueRow | undefined, status: string): number {
  return queue ? countOf(queue.counts, status) : 0;
}

// Defining a computed key is slow, but a status may be the one name that cannot be assigned.
function withEntry<T>(record: Record<string, T> | undefined, name: string, value: T): Record<string, T> {
  if (name === "__proto__") return { ...record, [name]: value };
  const copy = record ? { ...record } : {};
  copy[name] = value;
  return copy;
}

/** The queue's figures once an item has changed. */
export function recounted(queue: QueueRow, before: ItemRow | undefined, after: ItemRow): QueueRow {
  let { counts, results } = queue;
  if (before?.status !== after.status) {
    counts = withEntry(counts, after.status, countOf(counts, after.status) + 1);
    // A status that an item has is a key already, so any name can be assigned to.
    if (before && Object.hasOwn(counts, before.status))
      counts[before.status] = countOf(counts, before.status) - 1;
  }
  for (const job in after.results) {
    const was = before?.results?.[job];
    const is = after.results[job];
    if (was === is) continue;
    const tally = Object.hasOwn(results, job) ? results[job] : undefined;
    results = withEntry(results, job, {
      done: (tally?.done ?? 0) + Number(is === "done") - Number(was === "done"),
      failed: (tally?.failed ?? 0) + Number(is === "failed") - Number(was === "failed"),
    });
  }
  return { ...queue, counts, results, nextPosition: Math.max(queue.nextPosition, after.position + 1) };
}

/** The failure, written first. */
export function taken(item: ItemRow, run: RunRef, flow: Flow): ItemRow {
  const results = withEntry(item.results, run.job, "failed");
  return {
    ...item,
    status: flow.failed,
    state: "taken",
    from: flow.from,
    run,
    step: undefined,
    reason: undefined,
    results,
  };
}

/** What the end of its run does to an item. `back` is the position behind all the others. */
export function afterRun(item: ItemRow, job: string, flow: Flow, end: Ending, back: number): ItemRow {
  const ended = (status: string, state: ItemRow["state"], result: "done" | "failed" | null): ItemRow => ({
    ...item,
    status,
    state,
    step: end.step,
    reason: end.reason || undefined,
    results: withEntry(item.results, job, result),
  });
  if (isFinished(end.outcome)) return ended(flow.done, "done", "done");
  if (end.outcome === "needs_review") return ended(flow.review, "needs_review", null);
  if (end.outcome === "failed") return ended(flow.failed, "failed", "failed");
  // A limit or a lock says nothing against this item, so it keeps its place.
  const keepsPlace = end.outcome === "locked" || isLimit(end.status);
  return { ...ended(flow.from, "waiting", null), position: keepsPlace ? item.position : back };
}

/** An item that a person has given a status. It no longer counts as failed in any job. */
export function setByHand(item: ItemRow, status: string): ItemRow {
  const results =
    item.results &&
    Object.fromEntries(Object.entries(item.results).map(([job, it]) => [job, it === "done" ? it : null]));
  return { ...item, status, state: undefined, step: undefined, reason: undefined, results };
}

export interface ItemRecord {
  queue: string;
  key: string;
  status: string;
  state: ItemState;
  fields: JsonObject;
  run_id: string | null;
  step: string | null;
  reason: string | null;
  updated_at: string;
}

export function itemRecord(queue: QueueRow, item: ItemRow, isRunning: boolean): ItemRecord {
  const { key, fields, run, step = null } = item;
  const stored = item.state === "taken" ? "failed" : (item.state ?? stateOfStatus(queue, item.status));
  const cutShort =
    item.state === "taken" && !isRunning ? "kenpin was stopped before the work was done." : null;
  return {
    queue: queue.name,
    key,
    status: (isRunning && run && queue.flows[run.job]?.running) || item.status,
    state: isRunning ? "running" : stored,
    // The store may still hold this very row.
    fields: copyOf(fields),
    run_id: run?.id ?? null,
    step,
    reason: item.reason ?? cutShort,
    updated_at: new Date(item.updatedAt).toISOString(),
  };
}
