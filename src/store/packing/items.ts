import type { ItemRow } from "../../core/items.ts";
import type { JsonObject } from "../../core/json.ts";
import { type Others, type Packing, unlessBlank } from "./packing.ts";

type Listed =
  "queue" | "key" | "position" | "status" | "fields" | "updatedAt" | "state" | "from" | "run" | "results";

type Packed = [
  queue: string,
  key: string,
  position: number,
  status: string,
  fields: JsonObject,
  updatedAt: number,
  state: NonNullable<ItemRow["state"]> | 0,
  from: string | 0,
  run: [job: string, seq: number, id: string] | 0,
  results: NonNullable<ItemRow["results"]> | 0,
  others: Others<ItemRow, Listed> | 0,
];

export const ITEMS: Packing<ItemRow, Packed> = {
  pack: (item) => [
    item.queue,
    item.key,
    item.position,
    item.status,
    item.fields,
    item.updatedAt,
    item.state ?? 0,
    item.from ?? 0,
    item.run ? [item.run.job, item.run.seq, item.run.id] : 0,
    item.results ?? 0,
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

  unpack([queue, key, position, status, fields, updatedAt, state, from, run, results, others]) {
    const item: ItemRow = {
      queue,
      key,
      position,
      status,
      fields,
      updatedAt,
      state: state || undefined,
      from: from === 0 ? undefined : from,
      run: run ? { job: run[0], seq: run[1], id: run[2] } : undefined,
      results: results || undefined,
      step: undefined,
      reason: undefined,
    };
    return others ? Object.assign(item, others) : item;
  },
};
