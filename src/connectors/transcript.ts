import { appendFileSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Env } from "../engine/definition.ts";
import { logOfStep } from "../engine/run/folder.ts";
import type { Run } from "../engine/run/run.ts";
import type { Attempt } from "../engine/steps/attempt.ts";
import type { Step } from "../engine/steps/step.ts";
import { type Reply, type Request, request } from "../system/http/client.ts";
import { Refusals } from "./refusals.ts";

/** Makes a request. `shownAs` is all that a log may say of it. */
export type Requester = (asked: Request, shownAs: string) => Promise<Reply>;

/** The environment that a step's proxy variables are read from. */
export function envOf({ run }: Step, options: { env?: Env }): Env {
  return { ...run.setting.env, ...options.env };
}

const refusalsOf = new WeakMap<Run, Refusals>();

/** Makes requests on behalf of an attempt, each with a line in the step's log. */
export function requesterFor({ run, name }: Step, attempt: Attempt, kind?: string): Requester {
  const { secrets } = run.setting;
  const log = join(run.folder.make(), logOfStep(name, attempt.attempt, kind));
  mkdirSync(dirname(log), { recursive: true });
  const refusals = refusalsOf.get(run) ?? new Refusals();
  refusalsOf.set(run, refusals);
  return async (asked, shownAs) => {
    let ended = "no reply";
    try {
      const refusal = refusals.standingFor(asked);
      if (refusal) {
        ended = `not made, since an earlier one got ${refusal.status}`;
        return refusal;
      }
      const reply = await request({ ...asked, signal: attempt.signal });
      ended = `${reply.status}, ${reply.body.length} bytes`;
      refusals.note(asked, reply);
      return reply;
    } finally {
      try {
        appendFileSync(log, secrets.mask(`${shownAs}: ${ended}\n`));
      } catch {
        // A full disk must not cost the receipt.
      }
    }
  };
}
