import type { Backlog, Entries } from "../backlog.ts";
import type { Row, Tables } from "../batch.ts";
import type { Place } from "../known-rows.ts";
import { matches, merged, type Search } from "../matching.ts";
import { type Count, type Find, TABLES, type Table } from "../store.ts";
import { idOf, idOfSearch, type Reading } from "./reading.ts";

interface Written {
  /** What the database holds. */
  before: Place["stored"];
  /** The place's own, which it is about to let go. */
  text: Place["text"];
}

export type Writes = Map<Table, Map<Place, Written>>;

/** The answer depends on rows that have not been read. The command must wait for the next transaction. */
export class Unanswerable extends Error {}

/**
 * The tables as a batch sees them: what was read from the database before it began, under what its own commands have
 * written since. So a whole batch is decided between two messages.
 */
export class Draft implements Tables, Entries {
  readonly writes: Writes = new Map();
  /** The commit must make sure that no run has one of these. */
  readonly newIds = new Set<string>();
  entry: { text: string; tables: readonly Table[] } | undefined;
  clearsEntries = false;
  readonly #stored: Reading;
  readonly #backlog: Backlog | undefined;

  constructor(stored: Reading, backlog?: Backlog) {
    this.#stored = stored;
    this.#backlog = backlog;
  }

  get isEmpty(): boolean {
    return this.writes.size === 0 && !this.entry && !this.clearsEntries;
  }

  /** A batch asks only for rows that it has not written. */
  get(table: Table, key: Row): Row | undefined {
    return this.#stored.rows.get(idOf(table, key));
  }

  find(read: Find): Row[] {
    const stored = this.#resultOf(read) as Row[];
    const written = [...(this.writes.get(read.table)?.keys() ?? [])];
    if (written.length === 0) return [...stored];
    const { table, limit = Number.POSITIVE_INFINITY } = read;
    const replaced = new Set(stored.length > 0 ? written.map(({ key }) => idOf(table, key)) : []);
    const rows = stored.filter((row) => !replaced.has(idOf(table, row)));
    const isThinned = stored.length >= limit && rows.length < stored.length;
    if (isThinned || read.containing !== undefined) throw new Unanswerable();
    return merged(read, rows, written);
  }

  count(read: Count): number {
    const stored = this.#resultOf(read) as number;
    let count = stored;
    for (const [{ key, row }, { before }] of this.writes.get(read.table) ?? []) {
      if (row && matches(read, row)) count++;
      if (stored === 0 || !matches(read, key, TABLES[read.table].key)) continue;
      if (before === undefined) throw new Unanswerable();
      if (before && matches(read, before)) count--;
    }
    return count;
  }

  vouchesFor(newId: string): boolean {
    if (!this.#stored.skipsNewIds || this.newIds.has(newId) || this.#backlog?.hasGiven(newId)) return false;
    this.newIds.add(newId);
    return true;
  }

  write(table: Table, places: readonly Place[]): void {
    const written = this.writes.get(table) ?? new Map<Place, Written>();
    this.writes.set(table, written);
    for (const place of places) {
      const earlier = written.get(place);
      written.set(place, { before: earlier ? earlier.before : place.stored, text: place.text });
    }
  }

  addEntry(text: string, tables: readonly Table[]): void {
    this.entry = { text, tables };
  }

  clearEntries(): void {
    this.clearsEntries = true;
  }

  lacksIds(ids: readonly string[]): boolean {
    for (const id of ids) this.newIds.add(id);
    return true;
  }

  #resultOf(search: Search): Row[] | number {
    const result = this.#stored.searches.get(idOfSearch(search));
    if (result === undefined) throw new Unanswerable();
    return result;
  }
}
