import { type ItemRow, USUAL_FLOW } from "../../core/items.ts";
import type { JsonObject } from "../../core/json.ts";
import { type Instant, type Others, type Packing, unlessBlank } from "./packing.ts";

type Listed =
  "queue" | "key" | "position" | "status" | "fields" | "updatedAt" | "state" | "from" | "run" | "results";

type Packed = [
  queue: string,
  key: string,
  position: number,
  status: string,
  fields: JsonObject,
  updatedAt: Instant,
  state: number,
  /** 1 for the usual one. */
  from: string | 0 | 1,
  job: string | 0,
  seq: number,
  runId: string | 0,
  /** Text where only the job of its run has one. */
  results: Results | Result | 0,
  others: Others<ItemRow, Listed> | 0,
];

type Results = NonNullable<ItemRow["results"]>;
type Result = "done" | "failed";

const STATES: readonly ItemRow["state"][] = [undefined, "waiting", "taken", "done", "failed", "needs_review"];

export const ITEMS: Packing<ItemRow, Packed> = {
  pack: (item) => [
    item.queue,
    item.key,
    item.position,
    item.status,
    item.fields,
    `${item.updatedAt}`,
    STATES.indexOf(item.state),
    item.from === USUAL_FLOW.from ? 1 : (item.from ?? 0),
    item.run ? item.run.job : 0,
    item.run ? item.run.seq : 0,
    item.run ? item.run.id : 0,
    item.results ? packResults(item.results, item.run?.job) : 0,
    unlessBlank({
      step: item.step,
      reason: item.reason,
      madeBy: item.madeBy,
      titleDigest: item.titleDigest,
      bodyDigest: item.bodyDigest,
      source: item.source,
      stamp: item.stamp,
      host: item.host,
    }),
  ],

  // By place, since a page of items is read before V8 has made destructuring cheap.
  unpack(packed) {
    const { 0: queue, 1: key, 2: position, 3: status, 4: fields, 5: updatedAt, 6: state, 7: from } = packed;
    const { 8: job, 9: seq, 10: id, 11: results, 12: others } = packed;
    const item: ItemRow = {
      queue,
      key,
      position,
      status,
      fields,
      updatedAt: Number(updatedAt),
      state: STATES[state],
      from: from === 1 ? USUAL_FLOW.from : from === 0 ? undefined : from,
      run: job === 0 ? undefined : { job, seq, id: id as string },
      results: typeof results === "string" ? { [job]: results } : results || undefined,
      step: undefined,
      reason: undefined,
    };
    return others ? Object.assign(item, others) : item;
  },
};

function packResults(results: Results, own: string | undefined): Results | Result {
  let result: Result | null | undefined;
  for (const job in results) {
    if (job !== own) return results;
    result = results[job];
  }
  return result ?? results;
}
