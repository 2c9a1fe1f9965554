import type { Flow, RunItem } from "../../core/items.ts";
import type { JsonObject } from "../../core/json.ts";
import { CUT_SHORT, type Ending, SUCCESS } from "../../core/outcomes.ts";
import type { RunRow } from "../../core/rows.ts";
import { type Others, type Packing, unlessBlank } from "./packing.ts";

type Listed = "job" | "seq" | "id" | "identity" | "scope" | "date" | "origin" | "host" | "owner" | "ending";
type AlsoListed = "carry" | "generated" | "startedAt" | "endedAt" | "item";

type Packed = [
  job: string,
  seq: number,
  id: string,
  identity: string | null,
  scope: string,
  date: string,
  origin: RunRow["origin"],
  host: string | 0,
  owner: string | null,
  ending: Ending | 0 | 1,
  carry: 0 | 1,
  generated: 0 | 1,
  startedAt: number,
  endedAt: number | null,
  item: PackedItem | 0,
  others: Others<RunRow, Listed | AlsoListed> | 0,
];

type PackedItem = [
  queue: string,
  key: string,
  fields: JsonObject,
  from: string,
  failed: string,
  done: string,
  review: string,
  others:
    | (Others<RunItem, "queue" | "key" | "fields" | "flow"> &
        Others<Flow, "from" | "failed" | "done" | "review">)
    | 0,
];

export const RUNS: Packing<RunRow, Packed> = {
  pack: (run) => [
    run.job,
    run.seq,
    run.id,
    run.identity,
    run.scope,
    run.date,
    run.origin,
    run.host ?? 0,
    run.owner,
    run.ending === SUCCESS ? 1 : run.ending === CUT_SHORT ? 0 : run.ending,
    run.carry ?? 0,
    run.generated ? 1 : 0,
    run.startedAt,
    run.endedAt,
    run.item ? packItem(run.item) : 0,
    unlessBlank({
      mode: run.mode === "live" ? undefined : run.mode,
      params: unlessBlank(run.params) || undefined,
      content: run.content ?? undefined,
      acted: run.acted || undefined,
      repeats: run.repeats,
      slot: run.slot,
      rerun: run.rerun,
      fill: run.fill,
      title: run.title,
      channel: run.channel,
      interruptions: run.interruptions,
      pruned: run.pruned,
      anchored: run.anchored,
      orphans: run.orphans,
      mends: run.mends,
      trash: run.trash,
      discarded: run.discarded,
    }),
  ],

  unpack(packed) {
    const [job, seq, id, identity, scope, date, origin, host, owner, ending, ...more] = packed;
    const [carry, generated, startedAt, endedAt, item, others] = more;
    const run: RunRow = {
      job,
      seq,
      id,
      mode: "live",
      params: {},
      identity,
      content: null,
      scope,
      date,
      origin,
      host: host === 0 ? undefined : host,
      item: item ? unpackItem(item) : undefined,
      owner,
      ending: ending === 1 ? SUCCESS : ending || CUT_SHORT,
      acted: false,
      carry: carry || null,
      generated: generated ? true : undefined,
      startedAt,
      endedAt,
    };
    return Object.assign(run, others);
  },
};

function packItem({ queue, key, fields, flow, hasFiles, paced, edited }: RunItem): PackedItem {
  const others = unlessBlank({ hasFiles, paced, edited, running: flow.running });
  return [queue, key, fields, flow.from, flow.failed, flow.done, flow.review, others];
}

function unpackItem([queue, key, fields, from, failed, done, review, others]: PackedItem): RunItem {
  const { running, ...marks } = others || {};
  return { queue, key, fields, flow: { from, failed, done, review, running }, ...marks };
}
