import type { Holder, LockRow } from "../../core/rows.ts";
import type { Packing } from "./packing.ts";

type Packed = [kind: LockRow["kind"], name: string, holders: PackedHolder[]];
type PackedHolder = [
  job: string,
  seq: number,
  runId: string,
  owner: string,
  since: number,
  scope: string | 0,
  step: string | 0,
];

export const LOCKS: Packing<LockRow, Packed> = {
  pack: ({ kind, name, holders }) => [kind, name, holders.map(packHolder)],
  unpack: ([kind, name, holders]) => ({ kind, name, holders: holders.map(unpackHolder) }),
};

function packHolder({ job, seq, runId, owner, since, scope, step }: Holder): PackedHolder {
  return [job, seq, runId, owner, since, scope ?? 0, step ?? 0];
}

function unpackHolder([job, seq, runId, owner, since, scope, step]: PackedHolder): {
  [Field in keyof Required<Holder>]: Holder[Field];
} {
  return {
    job,
    seq,
    runId,
    owner,
    since,
    scope: scope === 0 ? undefined : scope,
    step: step === 0 ? undefined : step,
  };
}
