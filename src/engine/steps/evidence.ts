import type { CheckResult } from "../../core/checks/rules.ts";
import { failuresIn } from "../../core/describe.ts";
import { ending } from "../../core/outcomes.ts";
import type { SealedFile } from "../../core/rows.ts";
import { andThen, type Soon } from "../../core/soon.ts";
import type { Outputs } from "../definition.ts";
import { folderOfStep } from "../run/folder.ts";
import type { Attempt } from "./attempt.ts";
import type { Step, Verdict } from "./step.ts";
import type { Workplace } from "./workplace.ts";

export interface Evidence {
  outputs: Outputs | undefined;
  /** How output files are decoded, unless their own rules say. */
  encoding?: string;
  gather?: Workplace["gather"];
  check: (() => Soon<CheckResult>) | undefined;
}

export function declaresEvidence({ outputs, check }: { outputs?: Outputs; check?: unknown }): boolean {
  return check !== undefined || (outputs !== undefined && Object.keys(outputs).length > 0);
}

interface Seen {
  files: SealedFile[] | undefined;
  checks: CheckResult[];
  allPresent: boolean;
}

/** Seals an attempt's folder and checks what it holds. The files that pass are the files that are sealed. */
export function inspect(step: Step, attempt: Attempt, evidence: Evidence): Soon<Verdict> {
  if (evidence.gather || attempt.hasDir || (evidence.outputs ?? "none") !== "none")
    return inspectFolder(step, attempt, evidence);
  return andThen(evidence.check?.(), (own) =>
    attempt.hasDir
      ? inspectFolder(step, attempt, { outputs: undefined, check: own && (() => own) })
      : verdictOn({ files: undefined, checks: own ? [own] : [], allPresent: true }),
  );
}

async function inspectFolder(step: Step, attempt: Attempt, evidence: Evidence): Promise<Verdict> {
  const gathered = evidence.gather && (await evidence.gather());
  const declared = gathered ? gathered.outputs : evidence.outputs;
  const wanted = {
    outputs: declared === "none" ? undefined : declared,
    encoding: evidence.encoding,
    ungathered: gathered?.checks,
  };
  let seen: Seen =
    wanted.outputs !== undefined || attempt.hasDir
      ? await look(step, attempt, wanted)
      : { files: undefined, checks: [], allPresent: true };
  if (evidence.check && seen.checks.every(isOk)) {
    const own = await evidence.check();
    if (attempt.hasDir && (!seen.files || step.run.seals.changeIn(step.name, seen.files)))
      seen = await look(step, attempt, wanted);
    seen.checks.push(own);
  }
  return verdictOn(seen);
}

function verdictOn({ files, checks, allPresent }: Seen): Verdict {
  const failures = checks.every(isOk) ? undefined : failuresIn(checks);
  if (failures)
    return { stop: ending("CHECK_FAILED", failures), checks, stage: allPresent ? "generated" : undefined };
  return checks.length > 0
    ? { files, checks, stage: "quality", value: undefined }
    : { files, value: undefined };
}

function isOk({ ok }: CheckResult): boolean {
  return ok;
}

async function look(
  step: Step,
  attempt: Attempt,
  {
    outputs,
    encoding,
    ungathered = [],
  }: Pick<Evidence, "outputs" | "encoding"> & { ungathered?: CheckResult[] },
): Promise<Seen> {
  const { dir } = attempt;
  const files = step.run.seals.make(step.name);
  if (outputs === undefined) return { files, checks: [], allPresent: true };
  const { checkOutputs } = await import("./outputs.ts");
  const { checks, allPresent } = await checkOutputs(
    { dir, folder: folderOfStep(step.name) },
    files,
    outputs,
    encoding,
  );
  return { files, checks: [...ungathered, ...checks], allPresent: allPresent && ungathered.length === 0 };
}
