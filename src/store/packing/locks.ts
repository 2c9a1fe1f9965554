import type { Holder, LockRow } from "../../core/rows.ts";
import type { Packing } from "./packing.ts";

type Packed = [kind: LockRow["kind"], name: string, holders: PackedHolder[]];
type Own = [seq: number, runId: string, scope: string | 0];
/** The second part is left out where it is that of the holder before. */
type PackedHolder = Own | [...Own, job: string, owner: string, since: number, step: string | 0];

export const LOCKS: Packing<LockRow, Packed> = {
  pack: ({ kind, name, holders }) => [kind, name, holders.map(packHolder)],

  unpack([kind, name, packed]) {
    const holders: Holder[] = [];
    for (const holder of packed) holders.push(unpackHolder(holder, holders.at(-1) as Holder));
    return { kind, name, holders };
  },
};

function packHolder(holder: Holder, index: number, all: readonly Holder[]): PackedHolder {
  const { job, seq, runId, owner, since, scope, step } = holder;
  const before = index > 0 ? all[index - 1] : undefined;
  const isAlike =
    before?.job === job && before.owner === owner && before.since === since && before.step === step;
  return isAlike ? [seq, runId, scope ?? 0] : [seq, runId, scope ?? 0, job, owner, since, step ?? 0];
}

function unpackHolder(
  [seq, runId, scope, ...more]: PackedHolder,
  before: Holder,
): { [Field in keyof Required<Holder>]: Holder[Field] } {
  const [job = before.job, owner = before.owner, since = before.since, step = before.step] = more;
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
