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
const MOST_ROWS_KEPT = 512;
const MOST_SEARCHES_KEPT = 4;

/** One table's rows by key. The maps are nested, because joining a key into one text costs more than finding it. */
export class KnownTable {
  readonly name: Table;
  unwritten: Place[] = [];
  readonly #stem: readonly string[];
  readonly #last: string;
  #root: Branch = new Map();
  /** Oldest first. */
  #places: Place[] = [];
  /** Searches that no row matches. */
  #fruitless: Find[] = [];

  constructor(name: Table) {
    const columns = Object.keys(TABLES[name].key);
    this.name = name;
    // Runs side by side differ in their number, and so share every map.
    this.#last = columns.includes("seq") ? "seq" : (columns.at(-1) as string);
    this.#stem = columns.filter((column) => column !== this.#last);
  }

  placeOf(key: Row): Place {
    let branch = this.#root;
    for (let depth = 0; depth < this.#stem.length; depth++) {
      const part = key[this.#stem[depth] as string];
      let next = branch.get(part) as Branch | undefined;
      if (!next) {
        next = new Map();
        branch.set(part, next);
      }
      branch = next;
    }
    const part = key[this.#last];
    let place = branch.get(part) as Place | undefined;
    if (!place) {
      place = { key, row: undefined, stored: undefined, isUnwritten: false, text: undefined, branch };
      branch.set(part, place);
      this.#places.push(place);
    }
    return place;
  }

  /** Makes no place where there is none. */
  peek(key: Row): Place | undefined {
    let branch: Branch | undefined = this.#root;
    for (const column of this.#stem) branch = branch?.get(key[column]) as Branch | undefined;
    return branch?.get(key[this.#last]) as Place | undefined;
  }

  change(place: Place, row: Row | null): void {
    if (!place.isUnwritten) this.unwritten.push(place);
    place.row = row;
    place.isUnwritten = true;
    place.text = undefined;
    if (row && this.#fruitless.length > 0) this.#rethink(row);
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
    this.#fruitless = [search, ...this.#fruitless].slice(0, MOST_SEARCHES_KEPT);
  }

  isFruitless({ where }: Find): boolean {
    return this.#fruitless.some((search) => isNarrower(where, search.where));
  }

  /** Between two batches. */
  thin(): void {
    const places = this.#places;
    if (this.unwritten.length > 0) return;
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
