import { Batch, type Row, type Tables } from "./batch.ts";
import { KnownRows, type KnownTable, type Place } from "./known-rows.ts";
import { rowFrom, textOf } from "./packing/text.ts";
import { type Command, TABLES, type Table } from "./store.ts";

/** The tables that each run changes several times. Rows of all others, the ledger's among them, never wait. */
const MAY_WAIT: ReadonlySet<Table> = new Set(["jobs", "runs", "steps", "locks", "queues", "items"]);
/** A batch of so many commands is likely to be followed by more. */
const BUSY_BATCH = 16;
/** Every other process that reads the store reads all of this first. */
const MOST_ROWS = 2000;
const MOST_CHARACTERS = 1_000_000;

/** Like any lone command, it empties the backlog. */
export const NO_CHANGE: Command<void> = { reads: {}, decide() {} };

/** A table's name, then its rows, and so on. A removed row is its key, after a null. The brackets are not stored. */
type Entry = (Table | Row | unknown[] | null)[];

/** What a database does for the backlog, in a batch's transaction. */
export interface Entries {
  addEntry(text: string, tables: readonly Table[]): void;
  clearEntries(): void;
  /** Whether its table of runs has none of these. It may say so without a look, if the batch then cannot commit. */
  lacksIds(ids: readonly string[]): boolean;
}

/**
 * Rows that are committed, but not yet in their tables. A busy batch is stored as one entry here, which touches few
 * pages. Its rows stay among the known rows as unwritten, so each reaches its table once, as it ended up.
 */
export class Backlog {
  /** Like the backlog itself, they hold only until another connection commits. */
  readonly known = new KnownRows();
  #rows = 0;
  #characters = 0;
  /** Nobody else has committed since the tables were last whole. */
  #isOwn = false;
  /** The runs that have been given an ID since then. */
  readonly #ids = new Map<string, Place>();

  /** The entries that the database holds, oldest first. */
  constructor(entries: readonly string[] = []) {
    for (const entry of entries) {
      let table = this.known.of("jobs");
      let isRemoved = false;
      for (const part of JSON.parse(`[${entry}]`) as Entry) {
        if (typeof part === "string") table = this.known.of(part);
        else if (part) {
          const row = rowFrom(table.name, part);
          table.change(table.placeOf(row), isRemoved ? null : row);
          this.#rows++;
        }
        isRemoved = part === null;
      }
    }
  }

  get isEmpty(): boolean {
    return this.#rows === 0;
  }

  get hasOwnRows(): boolean {
    return this.#isOwn && this.#rows > 0;
  }

  /** Whether one of its own entries has given a run this ID. */
  hasGiven(id: string): boolean {
    return this.#ids.has(id);
  }

  /** Ends a batch of so many commands: with an entry if it is busy and can wait, or else by writing all that waits. */
  finish(batch: Batch, database: Entries, commands: number): void {
    if (commands >= BUSY_BATCH && this.#canWait(batch, database) && this.#enter(database)) {
      batch.finish(MAY_WAIT);
      return;
    }
    // First, so that SQLite's tables grow into the pages that it frees, and a checkpoint copies those only once.
    if (this.#rows > 0) database.clearEntries();
    this.#rows = this.#characters = 0;
    this.#isOwn = true;
    this.#ids.clear();
    batch.finish();
  }

  writeOut(database: Tables & Entries): void {
    this.finish(new Batch(database, this.known), database, 0);
  }

  #canWait(batch: Batch, database: Entries): boolean {
    if (!this.#isOwn || this.#rows >= MOST_ROWS) return false;
    // A search has brought its table up to date, and an earlier entry would now undo that.
    for (const name of batch.written) if (MAY_WAIT.has(name)) return false;
    return this.#areIdsFree(this.known.of("runs"), database);
  }

  /** The unique index would refuse a row only when it is written, and that is too late for one that has waited. */
  #areIdsFree({ changed }: KnownTable, database: Entries): boolean {
    const ids: string[] = [];
    for (const place of changed) {
      // The ID of a removed run is not free until the table knows.
      if (!place.row) return false;
      const id = place.row.id as string;
      if (id === place.stored?.id) continue;
      const holder = this.#ids.get(id);
      if (holder === place) continue;
      if (holder) return false;
      ids.push(id);
      this.#ids.set(id, place);
    }
    return ids.length === 0 || database.lacksIds(ids);
  }

  /** Returns whether the changed rows could be made an entry. */
  #enter(database: Entries): boolean {
    const parts: string[] = [];
    const tables: Table[] = [];
    let rows = 0;
    for (const name of MAY_WAIT) {
      const table = this.known.of(name);
      if (table.changed.length === 0) continue;
      tables.push(name);
      rows += table.changed.length;
      this.#characters += addTo(parts, table);
    }
    if (this.#characters > MOST_CHARACTERS) return false;
    const entry = parts.join();
    // Half a surrogate pair is lost on its way to a column, so two keys may be one there. That must fail now, not later.
    if (entry.includes("\\ud")) return false;
    this.#rows += rows;
    if (rows > 0) database.addEntry(entry, tables);
    return true;
  }
}

/** Gives each changed row its text, and returns the length of them all. */
function addTo(parts: string[], table: KnownTable): number {
  const { name, changed } = table;
  let characters = 0;
  parts.push(`"${name}"`);
  for (let index = 0; index < changed.length; index++) {
    const place = changed[index] as Place;
    place.text = place.row
      ? textOf(name, place.row)
      : `null,${JSON.stringify(place.key, Object.keys(TABLES[name].key))}`;
    parts.push(place.text);
    characters += place.text.length;
  }
  table.changed = [];
  return characters;
}
