import type { Row } from "./batch.ts";
import { matches } from "./matching.ts";
import { type Find, TABLES, type Table } from "./store.ts";

type Branch = Map<unknown, Branch | Place>;

/** The place of one key. */
export interface Place {
  key: Row;
  /** Null if there is none, and undefined if the database must be asked. */
  row: Row | null | undefined;
  /** The same, of what the database holds. */
  stored: Row | null | undefined;
  isUnwritten: boolean;
  /** The unwritten row as JSON, once that has been made. */
  text: string | undefined;
  branch: Branch;
}

/** The tables that a run reads again at each of its writes. */
const READ_AGAIN: ReadonlySet<Table> = new Set(["jobs", "runs", "locks", "queues", "items", "alerts"]);
const MOST_ROWS_KEPT = 1024;
const MOST_SEARCHES_KEPT = 4;

/** One table's rows by key. The maps are nested, because joining a key into one text costs more than finding it. */
export class KnownTable {
  readonly name: Table;
  unwritten: Place[] = [];
  /** Those among them that have no text. */
  changed: Place[] = [];
  /** The key's columns, of which there are at most three. */
  readonly #first: string | undefined;
  readonly #second: string | undefined;
  readonly #last: string;
  #root: Branch = new Map();
  /** A command puts the rows that it has just read, and most read the same job, lock and queue. */
  readonly #latest: { first: unknown; second: unknown; last: unknown; place: Place | undefined } = {
    first: null,
    second: null,
    last: null,
    place: undefined,
  };
  /** Oldest first. */
  #places: Place[] = [];
  /** Searches that no row matches. */
  #fruitless: Find[] = [];

  constructor(name: Table) {
    const columns = Object.keys(TABLES[name].key);
    this.name = name;
    // Runs side by side differ in their number, and so share every map.
    this.#last = columns.includes("seq") ? "seq" : (columns.at(-1) as string);
    [this.#first, this.#second] = columns.filter((column) => column !== this.#last);
  }

  placeOf(key: Row): Place {
    // Reading a column by a computed name takes as long as the rest, so every run's tables have theirs spelt out.
    switch (this.name) {
      case "runs":
        return this.#at(key, key.job, undefined, key.seq);
      case "steps":
        return this.#at(key, key.job, key.name, key.seq);
      case "items":
        return this.#at(key, key.queue, undefined, key.key);
      case "locks":
        return this.#at(key, key.kind, undefined, key.name);
      case "jobs":
        return this.#at(key, undefined, undefined, key.name);
      case "queues":
        return this.#at(key, undefined, undefined, key.name);
      case "alerts":
        return this.#at(key, undefined, undefined, key.job);
    }
    return this.#at(key, this.#first && key[this.#first], this.#second && key[this.#second], key[this.#last]);
  }

  #at(key: Row, first: unknown, second: unknown, last: unknown): Place {
    const latest = this.#latest;
    const near = first === latest.first && second === latest.second ? latest.place : undefined;
    if (near && last === latest.last) return near;
    const branch = near ? near.branch : branchIn(branchIn(this.#root, first), second);
    let place = branch.get(last) as Place | undefined;
    if (!place) {
      place = { key, row: undefined, stored: undefined, isUnwritten: false, text: undefined, branch };
      branch.set(last, place);
      this.#places.push(place);
    }
    latest.first = first;
    latest.second = second;
    latest.last = last;
    latest.place = place;
    return place;
  }

  /** Makes no place where there is none. */
  peek(key: Row): Place | undefined {
    const stem = this.#root.get(this.#first && key[this.#first]) as Branch | undefined;
    const branch = stem?.get(this.#second && key[this.#second]) as Branch | undefined;
    return branch?.get(key[this.#last]) as Place | undefined;
  }

  change(place: Place, row: Row | null): void {
    if (!place.isUnwritten) this.unwritten.push(place);
    if (!place.isUnwritten || place.text !== undefined) this.changed.push(place);
    // An earlier version of the row would otherwise be kept as its key.
    if (row) place.key = row;
    place.row = row;
    place.isUnwritten = true;
    place.text = undefined;
    if (row && this.#fruitless.length > 0) this.#rethink(row);
  }

  noteWritten(): void {
    for (const place of this.unwritten) {
      place.stored = place.row;
      place.isUnwritten = false;
      place.text = undefined;
    }
    this.unwritten = [];
    this.changed = [];
  }

  /** Takes rows that have just been read, between two batches. */
  learn(rows: readonly Row[]): void {
    for (const row of rows) {
      const place = this.placeOf(row);
      if (!place.isUnwritten) place.row = place.stored = row;
    }
    this.thin();
  }

  noteFruitless(search: Find): void {
    if (search.limit !== undefined || search.containing !== undefined) return;
    if (this.#fruitless.length < MOST_SEARCHES_KEPT) this.#fruitless.push(search);
  }

  isFruitless({ where }: Find): boolean {
    return this.#fruitless.some((search) => isNarrower(where, search.where));
  }

  /** Between two batches. */
  thin(): void {
    const places = this.#places;
    // Not before now: the batch may have counted on any of them.
    if (this.#fruitless.length === MOST_SEARCHES_KEPT) this.#fruitless = [];
    if (this.unwritten.length > 0) return;
    this.#latest.place = undefined;
    if (READ_AGAIN.has(this.name)) {
      if (places.length <= MOST_ROWS_KEPT) return;
      for (const { branch, key } of places.splice(0, places.length - MOST_ROWS_KEPT))
        branch.delete(key[this.#last]);
    } else if (places.length > 0) {
      this.#root = new Map();
      this.#places = [];
    }
  }

  #rethink(row: Row): void {
    for (const search of this.#fruitless)
      if (matches(search, row)) this.#fruitless = this.#fruitless.filter((other) => other !== search);
  }
}

function branchIn(branch: Branch, part: unknown): Branch {
  if (!branch.has(part)) branch.set(part, new Map());
  return branch.get(part) as Branch;
}

function isNarrower(where: Row, than: Row): boolean {
  for (const column in than) if (where[column] !== than[column]) return false;
  return true;
}

/** Rows that have been read or written. They may serve a later transaction only if nobody else has committed since. */
export class KnownRows {
  readonly tables = new Map<Table, KnownTable>();

  of(name: Table): KnownTable {
    let table = this.tables.get(name);
    if (!table) {
      table = new KnownTable(name);
      this.tables.set(name, table);
    }
    return table;
  }
}
