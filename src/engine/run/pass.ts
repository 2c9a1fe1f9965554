import { UsageError } from "../../core/errors.ts";
import type { Ending } from "../../core/outcomes.ts";
import { checkName } from "../known-keys.ts";

type Visit = "running" | "passed" | "stopped";

const NO_NEEDS: readonly string[] = [];
const HALF_A_PAIR = /\p{Surrogate}/u;
const NO_STOPS = new Map<string, Ending>();

/** One walk through a job's code: which steps it has reached, and how they went. */
export class Pass {
  /** Why each step that was tried and did not pass stopped. */
  stops: ReadonlyMap<string, Ending> = NO_STOPS;
  /** Steps that had been kept have turned out to need redoing. */
  mustRepeat = false;
  /** The highest `order` among the steps that have passed. */
  passedUpTo = 0;
  lastPassed: string | undefined;
  readonly #visits = new Map<string, Visit>();
  #deferred: Set<string> | undefined;
  #firstUnpassed: string | undefined;
  #running = 0;
  #onIdle: (() => void) | undefined;

  stop(name: string, why: Ending): void {
    this.stops = (this.stops === NO_STOPS ? new Map() : (this.stops as Map<string, Ending>)).set(name, why);
  }

  /** For an effect that holds back because an earlier one has not been reached yet. */
  defer(name: string): void {
    this.#deferred = (this.#deferred ?? new Set()).add(name);
  }

  isDeferred(name: string): boolean {
    return this.#deferred?.has(name) === true;
  }

  get hasDeferred(): boolean {
    return this.#deferred !== undefined;
  }

  hasReached(name: string): boolean {
    return this.#visits.has(name);
  }

  get isIdle(): boolean {
    return this.#running === 0;
  }

  isRunning(name: string): boolean {
    return this.#visits.get(name) === "running";
  }

  enter(name: string, needs: readonly string[] = NO_NEEDS): void {
    checkName(name, "step");
    if (this.#visits.has(name) || (HALF_A_PAIR.test(name) && this.#hasTwinOf(name)))
      throw new UsageError(`The step name "${name}" is used twice. Give each step its own.`);
    for (const need of needs) {
      if ((this.#visits.get(need) ?? "running") !== "running") continue;
      throw new UsageError(`The step ${name} needs "${need}", which has not ended. Await that step first.`);
    }
    this.#visits.set(name, "running");
    this.#running++;
  }

  /** Names that were cut in the middle of different emoji are one name in the store. */
  #hasTwinOf(name: string): boolean {
    return [...this.#visits.keys()].some((other) => Buffer.from(other).equals(Buffer.from(name)));
  }

  /** A step that stands in the way of one with these needs. */
  blockerOf(needs: readonly string[] | undefined): string | undefined {
    return needs ? needs.find((need) => this.#visits.get(need) !== "passed") : this.#firstUnpassed;
  }

  /** `order` is 0 for a step that did not pass. */
  leave(name: string, order: number): void {
    this.#visits.set(name, order > 0 ? "passed" : "stopped");
    this.passedUpTo = Math.max(this.passedUpTo, order);
    if (order > 0) this.lastPassed = name;
    else this.#firstUnpassed ??= name;
    if (--this.#running === 0) this.#onIdle?.();
  }

  /** Waits for steps that the job's code left running, and for those that they lead to. */
  async drain(): Promise<void> {
    while (this.#running > 0) {
      await new Promise<void>((resolve) => {
        this.#onIdle = resolve;
      });
      await new Promise(setImmediate);
    }
  }
}
