import { messageOf } from "../../core/errors.ts";
import { ending } from "../../core/outcomes.ts";
import { isOwnStep } from "../../core/rows.ts";
import type {
  CommonOptions,
  Each,
  Element,
  GraphStep,
  GraphWork,
  ShellOptions,
  ShellValue,
  ValueOf,
} from "../definition.ts";
import { functionEffect } from "../effects/function-effect.ts";
import type { Run } from "../run/run.ts";
import { connectorStep } from "./connector-step.ts";
import { functionStep } from "./function-step.ts";
import { shellStep } from "./shell-step.ts";
import { runStep, type StepSpec, StepStopped, type Verdict } from "./step.ts";

/** Runs steps that are all declared ahead. One that does not pass skips only its dependents. */
export class Graph {
  readonly #run: Run;
  readonly #steps: readonly GraphStep[];
  /** The list that each `for_each` step has gone over, and the name that it gave each row. */
  readonly #lists = new Map<string, { list: string | undefined; names: readonly string[] }>();

  constructor(run: Run, steps: readonly GraphStep[]) {
    this.#run = run;
    this.#steps = steps;
  }

  readonly values: ValueOf = (name) => {
    const row = this.#run.journal.rows.get(name);
    return row?.state === "passed"
      ? this.#run.setting.secrets.reveal((row.value ?? {}) as ShellValue)
      : undefined;
  };

  async run(): Promise<void> {
    const run = this.#run;
    const steps = this.#steps;
    run.isGraph = true;
    run.folder.make();
    const folders = steps.map(({ cwd }) => (cwd === undefined ? undefined : run.shared.at(cwd)));
    const lastIn = new Map(folders.map((folder, index) => [folder, index]));
    if (!run.onlooker) {
      await this.#lay();
      await this.#redoSharedWork(folders);
    }
    run.ledger.ahead = steps.flatMap(({ name, foresee }) =>
      foresee ? [{ name, rules: () => foresee(this.values) }] : [],
    );
    for (const [index, step] of steps.entries()) {
      const { name, needs, version } = step;
      await (step.each
        ? this.#runEach(step)
        : settled(run, this.#specOf(step, { name, needs, version }, this.values)));
      const folder = folders[index];
      const mayComeBack = run.pass.mustRepeat || run.pass.hasDeferred || run.stragglers.length > 0;
      if (folder && lastIn.get(folder) === index && !mayComeBack) run.shared.release(folder);
    }
  }

  /** Records every step as not passed, and forgets the results of those whose definition has changed. */
  async #lay(): Promise<void> {
    const run = this.#run;
    const { journal } = run;
    const declared = new Map(this.#steps.map((step) => [step.name, step]));
    const stored = [...journal.rows.values()].filter(({ name }) => isOwnStep(name));
    const changed = stored.filter(
      ({ name, group, version }) =>
        !group && version !== undefined && declared.get(name)?.version !== version,
    );
    const rows = new Map(journal.redoing(changed).map((row) => [row.name, row]));
    for (const [index, { name, label, needs, version }] of this.#steps.entries()) {
      const row = rows.get(name) ?? journal.rowOf(name);
      if (row === journal.rows.get(name) && row.position === index + 1) continue;
      const kept = row.state === "pending" ? needs : row.needs;
      rows.set(name, {
        ...row,
        label: run.setting.secrets.mask(label),
        needs: kept,
        version,
        position: index + 1,
      });
    }
    const removed = stored.filter(({ name, group }) =>
      group ? !declared.get(group)?.each : !declared.has(name),
    );
    for (const { name } of removed) rows.delete(name);
    if (stored.length === 0) journal.saveSoon([...rows.values()]);
    else await run.discard([...rows.values()], removed);
  }

  /** Where work remains in a shared folder, what was done there earlier is redone before anything is built on it. */
  async #redoSharedWork(folders: readonly (string | undefined)[]): Promise<void> {
    const run = this.#run;
    for (;;) {
      const unfinished = folders.filter((folder, index) => {
        const row = folder && run.journal.rows.get(this.#steps[index]?.name ?? "");
        return row && row.state !== "passed" && !run.ledger.hasBegun(row.effect) && !run.spent?.has(row.name);
      });
      const unproven = [...new Set(unfinished)].flatMap((folder) => run.shared.unprovenIn(folder as string));
      if (unproven.length === 0) return;
      await run.discard(run.journal.redoing(unproven));
    }
  }

  /** Runs the elements, then the step itself, which passes once they all have. */
  async #runEach(step: GraphStep): Promise<void> {
    const run = this.#run;
    const { name, label, version } = step;
    const whole = (needs: readonly string[], verdict: Verdict) =>
      settled(run, {
        name,
        options: { label, needs, version },
        verified: true,
        isEffect: false,
        perform: async () => verdict,
      });
    const each = this.#eachOf(step);
    const list =
      "file" in each ? JSON.stringify([run.sealedPath(each.file) ?? each.file, each.sheet]) : undefined;
    const alongside = (need: string) => list !== undefined && this.#lists.get(need)?.list === list;
    const partner = (need: string, index: number) =>
      (alongside(need) && this.#lists.get(need)?.names[index]) || need;
    if (!run.onlooker) run.halt ??= run.seals.checkBefore(step.needs);
    // Stale inputs halt a run, but its elements' unknown effects must still be looked up.
    const isHalted = run.halt !== undefined && run.halt.status !== "INPUT_REJECTED";
    const isBlocked = isHalted || run.pass.blockerOf(step.needs.filter((need) => !alongside(need)));
    const { elementsOf, layElements, versionOf } = await import("./for-each.ts");
    const elements = isBlocked ? {} : "file" in each ? await elementsOf(run, each) : each;
    if (!Array.isArray(elements)) {
      for (const row of run.journal.rows.values())
        if (row.group === name && row.effect) run.ledger.noteReached(row.name);
      return whole(step.needs, elements);
    }
    const wanted = elements.map((element, index) => ({
      element,
      index,
      name: `${name}/${element.key}`,
      version: versionOf(version, element),
      needs: step.needs.map((need) => partner(need, index)),
    }));
    if (!run.onlooker) await layElements(run, run.journal.rowOf(name), wanted);
    this.#lists.set(name, { list, names: wanted.map((it) => it.name) });
    const remaining = wanted.values();
    const worker = async () => {
      for (const { element, index, ...identity } of remaining) {
        const values: ValueOf = (other) => this.values(partner(other, index));
        await settled(run, this.#specOf(step, identity, values, element));
      }
    };
    await Promise.all(
      Array.from({ length: Math.min((each as Each).concurrency ?? 1, wanted.length) }, worker),
    );
    await whole([...step.needs, ...wanted.map((it) => it.name)], { value: { count: wanted.length } });
  }

  #eachOf(step: GraphStep): Each | Verdict {
    try {
      return step.each?.(this.values) as Each;
    } catch (error) {
      return { stop: ending("RESULT_INVALID", messageOf(error)) };
    }
  }

  #specOf(
    step: GraphStep,
    { name, needs, version }: Pick<GraphStep, "name" | "needs" | "version">,
    values: ValueOf,
    element?: Element,
  ): StepSpec {
    const common = { label: step.label, needs };
    try {
      const work = step.prepare(values, element && { ...element, step: name });
      const spec = specOfWork(this.#run, name, work, common, { version, each: element?.fields });
      return { ...spec, options: { ...spec.options, version } };
    } catch (error) {
      // It matters only if the step is reached: one whose needs did not pass is skipped, and a passed one kept.
      const stop = ending("RESULT_INVALID", messageOf(error));
      const perform: StepSpec["perform"] = async ({ row }) => ({ stop, files: row.files });
      const verified = this.#run.journal.rows.get(name)?.verified ?? true;
      return {
        name,
        options: { ...common, version },
        verified,
        isEffect: step.foresee !== undefined,
        perform,
        problem: stop.reason,
      };
    }
  }
}

function specOfWork(
  run: Run,
  name: string,
  work: GraphWork,
  common: Omit<CommonOptions, "version">,
  declared: Pick<ShellOptions, "version" | "each">,
): StepSpec {
  if ("command" in work)
    return shellStep(run, name, work.command, { ...work.options, ...common, ...declared });
  if ("connector" in work)
    return connectorStep(run, name, work.connector, { ...work.options, ...common, ...declared });
  if ("effect" in work) return functionEffect(name, { ...work.effect, ...common });
  return functionStep(name, work.step, { ...work.options, ...common });
}

async function settled(run: Run, spec: StepSpec): Promise<void> {
  try {
    await runStep(run, spec);
  } catch (error) {
    if (!(error instanceof StepStopped)) throw error;
  }
}
