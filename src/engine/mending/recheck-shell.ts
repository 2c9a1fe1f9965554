import type { Soon } from "../../core/soon.ts";
import type { Env, ShellOptions } from "../definition.ts";
import { effectEnv } from "../effects/shell-effect.ts";
import type { Attempt } from "../steps/attempt.ts";
import { inspect } from "../steps/evidence.ts";
import { entriesOf } from "../steps/outputs.ts";
import { innerName } from "../steps/shared-workplace.ts";
import { evidenceOf } from "../steps/shell-work.ts";
import type { Step, Verdict } from "../steps/step.ts";
import { sentBy } from "./recheck.ts";

/** A shared folder has moved on since, so of a step that worked there only the sealed copies can be checked. */
export function recheckShell(step: Step, attempt: Attempt, options: ShellOptions): Soon<Verdict> {
  const { cwd } = step.row;
  const { outputs = "none", encoding } = options;
  if (cwd === undefined) {
    const workplace = { cwd: attempt.dir, isNew: () => true };
    return inspect(step, attempt, evidenceOf(step, attempt, options, workplace, effectEnvOf(step, options)));
  }
  const copies =
    outputs === "none" ? [] : entriesOf(outputs).map(([path, rules]) => [innerName(cwd, path), rules]);
  return inspect(step, attempt, {
    outputs: copies.length > 0 ? Object.fromEntries(copies) : undefined,
    encoding,
    check: undefined,
  });
}

function effectEnvOf(step: Step, { effect }: ShellOptions): Env | undefined {
  return effect && effectEnv(effect === true ? {} : effect, ...sentBy(step));
}
