import { minuteOf, periodOf } from "../core/calendar.ts";
import { digest } from "../core/hash.ts";
import type { Draft } from "../store/commands/claim.ts";
import { randomHex } from "../system/owner.ts";
import type { Errand } from "./call-job.ts";
import { usualOpening } from "./run/opening.ts";

// Counting up from a random start keeps one process's runs apart, and side by side in the store's index.
let callNumber = Number.parseInt(randomHex(8), 16);

export interface Occasion extends Pick<Draft, "item" | "fill"> {
  now: number;
  /** Under `once_per: input`, the digest of the inputs; null if one of them was rejected. */
  content?: string | null;
}

/** The run that a call would make. */
export function draftRun(
  { caller, setting, subject, changed }: Errand,
  { now, content = null, item, fill }: Occasion,
): Draft {
  const { job, zone, slot } = caller;
  const { mode, params } = subject;
  const stated = job.oncePer ?? "call";
  // A scheduler that comes back to a slot must find the run that it began.
  const oncePer = fill ? "call" : stated === "call" && slot !== undefined ? "slot" : stated;
  let identity: string | null = null;
  let scope: string;
  if (item) {
    // An item's effects keep their keys whatever the params, so that no item is sent twice.
    scope = digest([job.name, mode, item.queue, item.key]);
    // Neighbours in a list tend to have like keys, which keeps their runs side by side in the store's index.
    identity = `${item.key.slice(0, 24)} ${Object.keys(changed).length === 0 ? scope : digest([scope, changed])}`;
  } else if (oncePer === "call" || oncePer === "item") {
    callNumber = (callNumber + 1) >>> 0;
    scope = callNumber.toString(16).padStart(8, "0") + randomHex(24);
  } else {
    // Rejected inputs are an identity apart, so that a file that is missing for a while is not a change.
    const input = content ? "input" : "rejected input";
    const when = oncePer === "input" ? input : oncePer === "slot" ? slot : periodOf(zone, oncePer, now);
    identity = digest([job.name, mode, changed, when]);
    scope = content === null ? identity : digest([identity, content]);
  }
  const { date, stamp } = minuteOf(zone, now);
  // Items whose keys share a stem share the hash's first digits, so that one commit touches few pages of the ID index.
  const hash = item ? digitsOfStem(job.name, item.key.slice(0, -2)) + scope.slice(0, 5) : scope.slice(0, 8);
  const id = `${stamp}-${hash}`;
  const origin = job.attached ? "exec" : job.file === undefined ? "program" : "file";
  return {
    job: job.name,
    id,
    mode,
    params,
    identity,
    content,
    scope,
    date,
    slot,
    origin,
    rerun: setting.secrets.mask(job.attached?.rerun),
    host: caller.session.cluster?.name,
    item,
    fill,
    opening: usualOpening(job),
  };
}

let last = { job: "", stem: "", digits: "" };

function digitsOfStem(job: string, stem: string): string {
  if (job !== last.job || stem !== last.stem)
    last = { job, stem, digits: digest(`${job} ${stem}`).slice(0, 3) };
  return last.digits;
}

/** For a second run of one identity within a minute. */
export function withOtherId(draft: Draft): Draft {
  return { ...draft, id: `${draft.id.slice(0, -8)}${digest(draft.id).slice(0, 8)}` };
}
