import type { StandardSchemaV1 } from "@standard-schema/spec";
import { type CheckResult, OWN_CHECK_PASSED, ownCheck } from "../../core/checks/rules.ts";
import { firstFew } from "../../core/describe.ts";
import { messageOf, UsageError } from "../../core/errors.ts";
import { copyOf, type Json, toJson } from "../../core/json.ts";
import { ending } from "../../core/outcomes.ts";
import { andThen, type Soon } from "../../core/soon.ts";
import type { StepContext, StepOptions, ValueCheck } from "../definition.ts";
import { keysOf, refuseUnknownKeys } from "../known-keys.ts";
import { type Attempt, StillRunning } from "./attempt.ts";
import { declaresEvidence, inspect } from "./evidence.ts";
import { COMMON_KEYS } from "./option-keys.ts";
import { tryUntilPassed } from "./retrying.ts";
import type { Step, StepSpec, Verdict } from "./step.ts";

type Check = ValueCheck<never> | StandardSchemaV1;
type Work = (step: StepContext) => unknown;
export type AnyStepOptions = Omit<StepOptions<unknown>, "check"> & { check?: Check };

const STEP_KEYS = keysOf<AnyStepOptions>({
  ...COMMON_KEYS,
  version: true,
  check: true,
  outputs: true,
  fallback: true,
});

export function functionStep(name: string, work: Work, options: AnyStepOptions): StepSpec {
  refuseUnknownKeys(options, STEP_KEYS, `The step ${name}`);
  if (typeof work !== "function") throw new UsageError(`The step ${name} needs a function, not its result.`);
  const { fallback, check } = options;
  if (check !== undefined && typeof check !== "function" && !check?.["~standard"]) {
    throw new UsageError(`The check of ${name} must be a function or a Standard Schema.`);
  }
  return {
    name,
    options,
    verified: declaresEvidence(options),
    isEffect: false,
    perform: (step) =>
      tryUntilPassed(
        step,
        (attempt) => call(step, attempt, work, options),
        fallback && ((attempt) => call(step, attempt, fallback, options)),
      ),
    recheck: (step, attempt) => {
      const value = step.run.setting.secrets.reveal(step.row.value);
      // What is on record is a schema's output, which need not be valid as its input.
      const again = check && "~standard" in check ? { outputs: options.outputs } : options;
      return call(step, attempt, () => value, again);
    },
  };
}

function call(step: Step, attempt: Attempt, work: Work, options: AnyStepOptions): Soon<Verdict> {
  return andThen(attempt.within(work(attempt)), (returned) => examine(step, attempt, returned, options));
}

function examine(
  step: Step,
  attempt: Attempt,
  returned: unknown,
  { check, outputs }: AnyStepOptions,
): Soon<Verdict> {
  const held: { value?: Json } = { value: undefined };
  try {
    held.value = toJson(returned);
  } catch (error) {
    return { stop: ending("RESULT_INVALID", `Its value cannot be stored: ${messageOf(error)}.`) };
  }
  if (attempt.cut) return {};
  const evidence = { outputs, check: check && (() => checkValue(attempt, check, held)) };
  return andThen(inspect(step, attempt, evidence), (verdict) => {
    if (!verdict.stop) verdict.value = held.value;
    return verdict;
  });
}

function checkValue(attempt: Attempt, check: Check, held: { value?: Json }): Soon<CheckResult> {
  try {
    const isSchema = "~standard" in check;
    const value = isSchema ? held.value : copyOf(held.value);
    const reply = attempt.within(
      isSchema ? check["~standard"].validate(value) : check(value as never, attempt),
    );
    const judge = isSchema
      ? (parsed: unknown) => bySchema(parsed as StandardSchemaV1.Result<unknown>, held)
      : byReply;
    return reply instanceof Promise ? reply.then(judge).catch(byError) : judge(reply);
  } catch (error) {
    return byError(error);
  }
}

/** Only `true` passes: an object such as `{ success: false }` is truthy too. */
function byReply(reply: unknown): CheckResult {
  if (reply === true) return OWN_CHECK_PASSED;
  return ownCheck(false, reply === false ? "refused the value" : "did not return true or false");
}

/** A schema's output takes the value's place. */
function bySchema(parsed: StandardSchemaV1.Result<unknown>, held: { value?: Json }): CheckResult {
  if (parsed.issues)
    return ownCheck(false, `found ${firstFew(parsed.issues.map(describeIssue)).slice(0, -1)}`);
  held.value = toJson(parsed.value);
  return OWN_CHECK_PASSED;
}

function byError(error: unknown): CheckResult {
  if (error instanceof StillRunning) throw error;
  return ownCheck(false, `threw: ${messageOf(error)}`);
}

function describeIssue({ path = [], message }: StandardSchemaV1.Issue): string {
  const place = path.map((part) => String(typeof part === "object" ? part.key : part)).join(".");
  return place ? `${place}: ${message}` : message;
}
