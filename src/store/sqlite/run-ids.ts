import type { Place } from "../known-rows.ts";
import type { SqliteTables } from "./tables.ts";

const MOST_KEPT = 50_000;

/**
 * Checks the IDs of runs that are to wait in the backlog. The unique index would refuse a row only when it is written,
 * and that is too late. It must be shown every run that is put, or else be replaced.
 */
export class RunIds {
  readonly #tables: SqliteTables;
  /** IDs begin with their time, so most new ones are above all that the table had at first. */
  readonly #highest: string;
  /** Each ID since then, and the run that has it. */
  readonly #given = new Map<string, { job: unknown; seq: unknown }>();

  constructor(tables: SqliteTables) {
    this.#tables = tables;
    this.#highest = String(tables.prepared("SELECT max(id) AS id FROM runs").get()?.id ?? "");
  }

  get isFull(): boolean {
    return this.#given.size >= MOST_KEPT;
  }

  areFree(changed: readonly Place[]): boolean {
    const doubtful: string[] = [];
    for (let index = 0; index < changed.length; index++) {
      const { row, stored } = changed[index] as Place;
      if (!row || row.id === stored?.id) continue;
      const id = row.id as string;
      const holder = this.#given.get(id);
      if (holder && (holder.seq !== row.seq || holder.job !== row.job)) return false;
      if (holder) continue;
      this.#given.set(id, { job: row.job, seq: row.seq });
      if (id <= this.#highest) doubtful.push(id);
    }
    const taken = "SELECT 1 FROM json_each(?) CROSS JOIN runs ON runs.id = value LIMIT 1";
    return doubtful.length === 0 || !this.#tables.prepared(taken).get(JSON.stringify(doubtful));
  }
}
