import { type Flow, type RunItem, USUAL_FLOW } from "../../core/items.ts";
import type { JsonObject } from "../../core/json.ts";
import { CUT_SHORT, type Ending, SUCCESS } from "../../core/outcomes.ts";
import type { RunRow } from "../../core/rows.ts";
import { type Instant, type Others, type Packing, unlessBlank } from "./packing.ts";

type Listed = "job" | "seq" | "id" | "identity" | "scope" | "date" | "origin" | "host" | "owner" | "ending";
type AlsoListed = "carry" | "generated" | "startedAt" | "endedAt" | "item";

type Packed = [
  job: string,
  seq: number,
  id: string,
  /** A list holds what comes before the scope, where it ends in that. */
  identity: string | [string] | null,
  scope: string,
  date: string,
  origin: number,
  host: string | 0,
  owner: string | null,
  ending: Ending | 0 | 1,
  carry: 0 | 1,
  generated: 0 | 1,
  startedAt: Instant,
  tookMs: number | null,
  item: PackedItem | 0,
  others: Others<RunRow, Listed | AlsoListed> | 0,
];

type PackedItem = [
  queue: string,
  key: string,
  fields: JsonObject,
  others: Others<RunItem, "queue" | "key" | "fields"> | 0,
];

const ORIGINS: readonly RunRow["origin"][] = ["file", "program", "exec"];

export const RUNS: Packing<RunRow, Packed> = {
  pack: (run) => [
    run.job,
    run.seq,
    run.id,
    run.identity && packIdentity(run.identity, run.scope),
    run.scope,
    run.date,
    ORIGINS.indexOf(run.origin),
    run.host ?? 0,
    run.owner,
    run.ending === SUCCESS ? 1 : run.ending === CUT_SHORT ? 0 : run.ending,
    run.carry ?? 0,
    run.generated ? 1 : 0,
    `${run.startedAt}`,
    run.endedAt === null ? null : run.endedAt - run.startedAt,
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
    const [carry, generated, startedAt, tookMs, item, others] = more;
    const run: RunRow = {
      job,
      seq,
      id,
      mode: "live",
      params: {},
      identity: Array.isArray(identity) ? identity[0] + scope : identity,
      content: null,
      scope,
      date,
      origin: ORIGINS[origin] as RunRow["origin"],
      host: host === 0 ? undefined : host,
      item: item ? unpackItem(item) : undefined,
      owner,
      ending: ending === 1 ? SUCCESS : ending || CUT_SHORT,
      acted: false,
      carry: carry || null,
      generated: generated ? true : undefined,
      startedAt: Number(startedAt),
      endedAt: tookMs === null ? null : Number(startedAt) + tookMs,
    };
    return Object.assign(run, others);
  },
};

function packIdentity(identity: string, scope: string): string | [string] {
  const before = identity.length - scope.length;
  return before >= 0 && identity.slice(before) === scope ? [identity.slice(0, before)] : identity;
}

function packItem({ queue, key, fields, flow, hasFiles, paced, edited }: RunItem): PackedItem {
  return [
    queue,
    key,
    fields,
    unlessBlank({ flow: isUsual(flow) ? undefined : flow, hasFiles, paced, edited }),
  ];
}

function isUsual({ from, failed, done, review, running }: Flow): boolean {
  const usual = USUAL_FLOW;
  return (
    from === usual.from &&
    failed === usual.failed &&
    done === usual.done &&
    review === usual.review &&
    !running
  );
}

function unpackItem([queue, key, fields, others]: PackedItem): RunItem {
  return Object.assign({ queue, key, fields, flow: USUAL_FLOW }, others);
}
