import { Refused, UsageError } from "../../core/errors.ts";
import {
  emptyQueue,
  type ItemKey,
  type ItemRow,
  itemRecord,
  type QueueRow,
  recounted,
} from "../../core/items.ts";
import { canonical, type JsonObject } from "../../core/json.ts";
import { type Changes, command, get } from "../store.ts";

export function itemReads({ queue, key }: ItemKey) {
  return { queue: get("queues", { name: queue }), item: get("items", { queue, key }) };
}

/**
 * The one way in which an item is written: with the queue's figures, and with word to its mirror.
 * The caller puts the queue row that this returns.
 */
export function moveItem(
  changes: Changes,
  queue: QueueRow,
  { before, after }: { before: ItemRow | undefined; after: ItemRow },
  now: number,
): QueueRow {
  const item = { ...after, updatedAt: now };
  const moved = recounted(queue, before, item);
  changes.put("items", item);
  const isNews = before && (before.status !== item.status || before.reason !== item.reason);
  if (!isNews || !isMirrored(queue)) return moved;
  const serial = moved.messages + 1;
  const message = { ...itemRecord(queue, item, false), previous_status: before.status };
  changes.put("outbox", { box: mirrorBox(queue.name), serial, message: message as object as JsonObject });
  return { ...moved, messages: serial };
}

function isMirrored({ flows }: QueueRow): boolean {
  for (const job in flows) if (flows[job]?.mirrored) return true;
  return false;
}

export function mirrorBox(queue: string): string {
  return `status:${queue}`;
}

/** Tells a queue what a job's statuses mean. */
export function noteFlow(name: string, job: string, flow: QueueRow["flows"][string]) {
  return command({ queue: get("queues", { name }) }, ({ queue = emptyQueue(name) }, changes) => {
    if (canonical(queue.flows[job] ?? null) === canonical(flow)) return;
    changes.put("queues", { ...queue, flows: { ...queue.flows, [job]: flow } });
  });
}

export type NewItem = Omit<ItemRow, "queue" | "position" | "updatedAt">;

export function newItem(queue: QueueRow, item: NewItem): ItemRow {
  return {
    queue: queue.name,
    position: queue.nextPosition,
    state: undefined,
    from: undefined,
    run: undefined,
    step: undefined,
    reason: undefined,
    results: undefined,
    updatedAt: 0,
    ...item,
  };
}

/** What each command of one import has found. A command that is decided again overwrites its own entry. */
export interface Tally {
  /** The position of the import's first item. */
  start?: number;
  added: Map<number, number>;
}

/** One command's place in an import. */
export interface Part {
  tally: Tally;
  part: number;
}

/** Adds the items whose keys are new. `where` names an item's row. */
export function addItems(
  name: string,
  items: readonly NewItem[],
  { tally, part }: Part,
  where: (index: number) => string,
) {
  const reads = {
    stored: get("queues", { name }),
    known: items.map(({ key }) => get("items", { queue: name, key })),
  };
  return command(reads, ({ stored, known }, changes, now) => {
    let queue = stored ?? emptyQueue(name);
    const start = part === 0 ? queue.nextPosition : (tally.start ?? 0);
    const added = new Map<string, ItemRow>();
    for (const [index, item] of items.entries()) {
      const twin = known[index] ?? added.get(item.key);
      if (twin && twin.position >= start && canonical(twin.fields) !== canonical(item.fields)) {
        throw new UsageError(
          `${where(index)}: the key "${item.key}" is also on an earlier row, with other fields. Give each row its own key. Nothing was added.`,
        );
      }
      if (twin) continue;
      const after = newItem(queue, item);
      added.set(item.key, after);
      queue = moveItem(changes, queue, { before: undefined, after }, now);
    }
    changes.put("queues", queue);
    tally.start = start;
    tally.added.set(part, added.size);
  });
}

/** Changes items that no live run has. `change` may return undefined to leave one as it is. */
export function changeItems(
  name: string,
  seen: readonly ItemRow[],
  change: (item: ItemRow, queue: QueueRow) => ItemRow | undefined,
) {
  const reads = {
    stored: get("queues", { name }),
    items: seen.map(({ key }) => get("items", { queue: name, key })),
    runs: seen.map(({ run }) => get("runs", run ?? { job: "", seq: 0 })),
  };
  return command(reads, ({ stored, items, runs }, changes, now) => {
    let queue = stored ?? emptyQueue(name);
    const changed: ItemRow[] = [];
    for (const [index, before] of items.entries()) {
      if (!before) continue;
      if (before.state === "taken" && (runs[index]?.owner || before.run?.id !== seen[index]?.run?.id)) {
        throw new Refused(
          `The item ${before.key} is being worked on by run ${before.run?.id}. Wait for it, or cancel that run.`,
        );
      }
      const after = change(before, queue);
      if (!after) continue;
      // A person has decided what becomes of it, so its run is picked up only for an effect left half done.
      const run = runs[index];
      const isOwed = run?.acted && run.ending.status !== "EFFECT_UNCONFIRMED";
      const isDecided = after.status !== before.status || after.state !== before.state;
      if (run?.carry && !run.owner && isDecided && !isOwed) changes.put("runs", { ...run, carry: null });
      changed.push({ ...after, updatedAt: now });
      queue = moveItem(changes, queue, { before, after }, now);
    }
    changes.put("queues", queue);
    return changed.map((item) => itemRecord(queue, item, false));
  });
}
