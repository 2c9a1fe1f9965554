import { dependentsOf, toBeRedone } from "../../core/dependents.ts";
import type { RunKey, StepRow } from "../../core/rows.ts";
import type { Lease } from "../../store/commands/lease.ts";
import { saveSteps } from "../../store/commands/runs.ts";
import type { Command, Store } from "../../store/store.ts";
import { isSameOpening } from "./opening.ts";

// Every usual field is present from the start: V8 copies an object fast only when the copy adds no field.
function blankStep({ job, seq }: RunKey, name: string, position: number): StepRow {
  return {
    job,
    seq,
    name,
    position,
    state: "pending",
    attempts: 0,
    verified: false,
    after: 0,
    order: 0,
    label: undefined,
    group: undefined,
    version: undefined,
    needs: undefined,
    effect: undefined,
    startedAt: undefined,
    endedAt: undefined,
    stop: undefined,
    value: undefined,
    files: undefined,
    checks: undefined,
    metrics: undefined,
    stage: undefined,
  };
}

const NONE: readonly StepRow[] = [];
const DURABLE = Promise.resolve();

/** A run's steps, in memory and in the store. After one write fails, nothing more is written. */
export class Journal {
  static readonly #owing: Journal[] = [];
  readonly lease: Lease;
  readonly rows = new Map<string, StepRow>();
  /** The error of the write that failed. */
  fault: unknown;
  onChange: (() => void) | undefined;
  beforeSave: ((rows: readonly StepRow[]) => void) | undefined;
  /** A row that was written with the claim, for a step that the job has yet to reach. */
  foreseen: StepRow | undefined;
  readonly #store: Store;
  #unsent: StepRow[] | undefined;
  #lastOrder = 0;
  #lastPosition = 0;

  constructor(store: Store, lease: Lease, rows: readonly StepRow[]) {
    this.#store = store;
    this.lease = lease;
    for (const row of rows) {
      this.rows.set(row.name, row);
      this.#lastOrder = Math.max(this.#lastOrder, row.order);
      this.#lastPosition = Math.max(this.#lastPosition, row.position);
    }
  }

  get hasGenerated(): boolean {
    for (const { stage, effect } of this.rows.values()) if (stage && !effect) return true;
    return false;
  }

  /** A step's row, or a new one that has not been saved. */
  rowOf(name: string): StepRow {
    return this.rows.get(name) ?? blankStep(this.lease, name, ++this.#lastPosition);
  }

  passed(row: StepRow): StepRow {
    return { ...row, state: "passed", stop: undefined, order: this.orderOf(row) };
  }

  /** For a step that passes. */
  orderOf(row: StepRow): number {
    return row.order || ++this.#lastOrder;
  }

  /** Resolves once the rows are durable. */
  save(rows: readonly StepRow[], removed = NONE): Promise<void> {
    this.#take(rows);
    for (const row of removed) this.rows.delete(row.name);
    return this.apply(saveSteps(this.lease, this.takeUnsent(), removed));
  }

  /** Resolves once the row of an attempt that is about to begin is durable. */
  open(row: StepRow): Promise<void> {
    if (!this.foreseen || !isSameOpening(row, this.foreseen)) return this.save([row]);
    this.foreseen = undefined;
    this.rows.set(row.name, row);
    this.onChange?.();
    return DURABLE;
  }

  /** For a run that has begun in another way. */
  withdrawForeseen(): void {
    const { foreseen } = this;
    this.foreseen = undefined;
    if (foreseen) this.apply(saveSteps(this.lease, NONE, [foreseen]));
  }

  /** The rows go with whatever the run writes next, or else by themselves in this turn of the event loop. */
  saveSoon(rows: readonly StepRow[]): void {
    if (!this.#unsent && Journal.#owing.push(this) === 1) process.nextTick(Journal.#sendAll);
    this.#take(rows);
  }

  /** For a command that saves them itself. */
  takeUnsent(): readonly StepRow[] {
    const rows = this.#unsent ?? NONE;
    this.#unsent = undefined;
    return rows;
  }

  /** The rows that result from redoing these, with their elements. Steps that this call has already reached cannot rest on them. */
  redoing(named: readonly StepRow[], isReached: (name: string) => boolean = () => false): StepRow[] {
    if (named.length === 0) return [];
    const groups = new Set(named.map(({ name }) => name));
    const roots = [
      ...new Set([...named, ...[...this.rows.values()].filter(({ group }) => group && groups.has(group))]),
    ];
    const dependents = dependentsOf(this.rows.values(), roots).filter(({ name }) => !isReached(name));
    return [...roots, ...dependents].map(toBeRedone);
  }

  /** A failure need not be awaited: the next write meets it too. */
  apply<Reply>(command: Command<Reply>): Promise<Reply> {
    this.withdrawForeseen();
    this.#send();
    if (!this.fault) this.onChange?.();
    const applied = this.fault ? Promise.reject(this.fault) : this.#store.apply(command);
    applied.catch(this.#fail);
    return applied;
  }

  #take(rows: readonly StepRow[]): void {
    this.withdrawForeseen();
    for (const row of rows) this.rows.set(row.name, row);
    this.beforeSave?.(rows);
    if (this.#unsent) for (const row of rows) this.#unsent.push(row);
    else this.#unsent = [...rows];
  }

  #send(): void {
    if (this.#unsent) this.apply(saveSteps(this.lease, this.takeUnsent()));
  }

  static #sendAll(): void {
    for (const journal of Journal.#owing.splice(0)) journal.#send();
  }

  readonly #fail = (error: unknown): void => {
    this.fault ??= error;
  };
}
