import { isoTime } from "../../core/calendar.ts";
import { messageOf, UsageError } from "../../core/errors.ts";
import { copyOf } from "../../core/json.ts";
import { type Ending, ending } from "../../core/outcomes.ts";
import type {
  Call,
  Command,
  EffectOptions,
  GraphStep,
  Job,
  ShellOptions,
  StepContext,
} from "../definition.ts";
import { functionEffect } from "../effects/function-effect.ts";
import { defaultKey } from "../effects/proposal.ts";
import { connectorStep } from "../steps/connector-step.ts";
import { type AnyStepOptions, functionStep } from "../steps/function-step.ts";
import { shellStep } from "../steps/shell-step.ts";
import { runStep, type StepSpec } from "../steps/step.ts";
import type { Run } from "./run.ts";

function ignore(): void {}

/** What a job's code is given. */
export class JobApi implements Job {
  readonly id: string;
  readonly params: Call["params"];
  readonly mode: Call["mode"];
  readonly project: string;
  readonly env: Call["env"];
  readonly date: string;
  readonly yesterday: string;
  readonly item: Job["item"];
  readonly itemKey: string | undefined;
  readonly slot: string | undefined;
  readonly fill: Job["fill"];
  /** A wrong call of this API. It fails the run even if the job's code catches the error. */
  misuse: Ending | undefined;
  readonly #run: Run;

  constructor(run: Run) {
    const { setting } = run;
    this.#run = run;
    this.id = run.row.id;
    this.params = setting.params;
    this.mode = run.caller.job.understudy ? "test" : setting.mode;
    this.project = setting.project;
    this.env = setting.env;
    this.date = run.row.date;
    this.yesterday = setting.yesterday;
    // A copy, so that the job's code cannot change what is on record.
    this.item = run.row.item ? copyOf(run.row.item.fields) : {};
    this.itemKey = run.row.item?.key;
    this.slot = run.row.slot === undefined ? undefined : isoTime(run.row.slot);
    this.fill = run.fill;
  }

  get dir(): string {
    return this.#run.folder.make();
  }

  // Fields, not methods, so that they can be taken apart: `run({ step, effect })`.
  readonly step = (name: string, work: (step: StepContext) => unknown, options: AnyStepOptions = {}) =>
    this.#start<never>(() => functionStep(name, work, options));

  readonly effect: Job["effect"] = (name, options: EffectOptions) =>
    this.#start(() => functionEffect(name, options));

  readonly sh: Job["sh"] = (name, command: Command, options: ShellOptions = {}) =>
    this.#start(() => shellStep(this.#run, name, command, options));

  readonly use: Job["use"] = (name, connector, options = {}) =>
    this.#start(() => connectorStep(this.#run, name, connector, options));

  readonly graph = async (steps: readonly GraphStep[]) => {
    const { Graph } = await import("../steps/graph.ts");
    const graph = new Graph(this.#run, steps);
    await graph.run();
    return graph.values;
  };

  readonly effectKey = (step: string) => defaultKey(this.#run.row, step);

  #start<Value>(describe: () => StepSpec): Promise<Value> {
    let ended: Promise<unknown>;
    try {
      if (this.#run.ended)
        throw new UsageError(`Run ${this.id} has ended. Await every step inside the job's run function.`);
      ended = runStep(this.#run, describe());
    } catch (error) {
      this.misuse ??= ending("COMMAND_FAILED", messageOf(error));
      ended = Promise.reject(error);
    }
    // The run records a stop whether or not the job's code awaits it, so it must not bring down the host.
    ended.catch(ignore);
    return ended as Promise<Value>;
  }
}
