import { formatDuration } from "../../core/duration.ts";
import { type Ending, ending } from "../../core/outcomes.ts";
import { after, uptimeMs } from "../../system/clock.ts";
import type { StepContext } from "../definition.ts";
import type { Run } from "../run/run.ts";

// A function cannot be killed. After its signal it gets this long, and is then left to itself.
const FUNCTION_GRACE_MS = 2000;

/** Thrown in place of the result of a function that ignores its signal. */
export class StillRunning extends Error {
  readonly work: Promise<unknown>;

  constructor(work: Promise<unknown>) {
    super("it ignored its signal and is still running");
    this.work = work;
  }
}

/** One bounded try at a step's work, or at one of an effect's reads. */
export class Attempt implements StepContext {
  readonly attempt: number;
  /** Why it was told to stop. */
  cut: Ending | undefined;
  readonly #run: Run;
  readonly #step: string;
  readonly #timeoutMs: number;
  readonly #began = uptimeMs();
  #timer: NodeJS.Timeout | undefined;
  #ended = false;
  #controller: AbortController | undefined;
  #giveUp: (() => void) | undefined;
  #dir: string | undefined;

  constructor(run: Run, step: string, attempt: number, timeoutMs: number) {
    this.attempt = attempt;
    this.#run = run;
    this.#step = step;
    this.#timeoutMs = timeoutMs;
    run.attempts.add(this);
    if (run.isInterrupted && run.halt) this.abort(run.halt);
  }

  get dir(): string {
    this.#dir ??= this.#run.folder.makeEmpty(this.#step, this.attempt);
    return this.#dir;
  }

  get hasDir(): boolean {
    return this.#dir !== undefined;
  }

  get signal(): AbortSignal {
    this.#startTimer();
    this.#controller ??= new AbortController();
    if (this.cut) this.#controller.abort(new Error(this.cut.reason));
    return this.#controller.signal;
  }

  /** Goes on in the folder that the step already has. */
  adoptDir(): void {
    this.#dir = this.#run.folder.pathOf(this.#step);
  }

  abort(why: Ending): void {
    if (this.cut) return;
    this.cut = why;
    this.#controller?.abort(new Error(why.reason));
    clearTimeout(this.#timer);
    this.#timer = after(FUNCTION_GRACE_MS, () => this.#giveUp?.());
  }

  /** Waits for a function's result, but not for ever. */
  within<T>(result: T | Promise<T>): T | Promise<T> {
    if (typeof (result as Promise<T> | undefined)?.then !== "function") return result;
    this.#startTimer();
    const work = result as Promise<T>;
    return new Promise<T>((resolve, reject) => {
      work.then(resolve, reject);
      this.#giveUp = () => {
        this.#run.stragglers.push(work);
        reject(new StillRunning(work));
      };
    }).finally(() => {
      this.#giveUp = undefined;
    });
  }

  // Only work that waits can be timed out, and a timer costs as much as the rest of a short step.
  #startTimer(): void {
    if (this.#ended) return;
    this.#timer ??= after(Math.max(0, this.#timeoutMs - (uptimeMs() - this.#began)), () =>
      this.abort(ending("TIMED_OUT", `It did not end within ${formatDuration(this.#timeoutMs)}.`)),
    );
  }

  end(): void {
    this.#ended = true;
    clearTimeout(this.#timer);
    this.#run.attempts.delete(this);
  }
}
