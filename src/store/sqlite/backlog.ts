import { Batch, type Row } from "../batch.ts";
import { KnownRows, type KnownTable, type Place } from "../known-rows.ts";
import { rowFrom, textOf } from "../packing/text.ts";
import { TABLES, type Table } from "../store.ts";
import type { SqliteTables } from "./tables.ts";

export const MAKE_BACKLOG =
  "CREATE TABLE IF NOT EXISTS backlog (serial INTEGER PRIMARY KEY, data TEXT NOT NULL) STRICT";

/** The tables that each run changes several times. Rows of all others, the ledger's among them, never wait. */
const MAY_WAIT: ReadonlySet<Table> = new Set(["jobs", "runs", "steps", "locks", "queues", "items"]);
/** Every other process that reads the store reads these first. */
const MOST_ROWS = 3000;

/** A table's name, then its rows, and so on. A removed row is its key, after a null. The brackets are not stored. */
type Entry = (Table | Row | unknown[] | null)[];

/**
 * Rows that are committed, but not yet in their tables. A busy batch is stored as one entry here, which touches few
 * pages and no index. Its rows stay among the known rows as unwritten, so each reaches its table once, as it ended up.
 */
export class Backlog {
  readonly #tables: SqliteTables;
  #rows = 0;
  /** Nobody else has committed since the tables were last whole. */
  #isOwn = false;
  /** The runs that have been given an ID since then. */
  readonly #ids = new Map<unknown, Place>();

  constructor(tables: SqliteTables) {
    this.#tables = tables;
  }

  get isEmpty(): boolean {
    return this.#rows === 0;
  }

  get hasOwnRows(): boolean {
    return this.#isOwn && this.#rows > 0;
  }

  /** All that is known after another connection has committed. */
  read(): KnownRows {
    const known = new KnownRows();
    this.#rows = 0;
    this.#isOwn = false;
    for (const { data } of this.#tables.prepared("SELECT data FROM backlog ORDER BY serial").all()) {
      let table = known.of("jobs");
      let isRemoved = false;
      for (const part of JSON.parse(`[${data}]`) as Entry) {
        if (typeof part === "string") table = known.of(part);
        else if (part) {
          const row = rowFrom(table.name, part);
          table.change(table.placeOf(row), isRemoved ? null : row);
          this.#rows++;
        }
        isRemoved = part === null;
      }
    }
    return known;
  }

  /** Ends a batch: with an entry if it is busy and can wait, or else by writing all that waits to the tables. */
  finish(batch: Batch, known: KnownRows, isBusy: boolean): void {
    if (isBusy && this.#canWait(batch, known)) {
      const parts: string[] = [];
      for (const name of MAY_WAIT) this.#addTo(parts, known.of(name));
      if (parts.length > 0) this.#tables.prepared("INSERT INTO backlog (data) VALUES (?)").run(parts.join());
      batch.finish(MAY_WAIT);
      return;
    }
    // First, so that the tables grow into the pages that it frees, and a checkpoint copies those only once.
    if (this.#rows > 0) this.#tables.prepared("DELETE FROM backlog").run();
    this.#rows = 0;
    this.#isOwn = true;
    this.#ids.clear();
    batch.finish();
  }

  /** For a reader that goes to the tables themselves. */
  writeOut(): void {
    const known = this.read();
    this.finish(new Batch(this.#tables, known), known, false);
  }

  #canWait(batch: Batch, known: KnownRows): boolean {
    if (!this.#isOwn || this.#rows >= MOST_ROWS) return false;
    // A search has brought its table up to date, and an earlier entry would now undo that.
    for (const name of batch.written) if (MAY_WAIT.has(name)) return false;
    return this.#areIdsFree(known.of("runs"));
  }

  /** The unique index would refuse a row only when it is written, and that is too late for one that has waited. */
  #areIdsFree({ changed }: KnownTable): boolean {
    const ids: unknown[] = [];
    for (const place of changed) {
      const id = place.row?.id;
      if (id === undefined || id === place.stored?.id) continue;
      const holder = this.#ids.get(id);
      if (holder === place) continue;
      if (holder) return false;
      ids.push(id);
      this.#ids.set(id, place);
    }
    const taken = "SELECT 1 FROM json_each(?) CROSS JOIN runs ON runs.id = value LIMIT 1";
    return ids.length === 0 || !this.#tables.prepared(taken).get(JSON.stringify(ids));
  }

  #addTo(parts: string[], { name, changed }: KnownTable): void {
    if (changed.length > 0) parts.push(`"${name}"`);
    for (let index = 0; index < changed.length; index++) {
      const place = changed[index] as Place;
      place.text = place.row
        ? textOf(name, place.row)
        : `null,${JSON.stringify(place.key, Object.keys(TABLES[name].key))}`;
      parts.push(place.text);
    }
    this.#rows += changed.length;
    changed.length = 0;
  }
}
