import type { Row } from "../batch.ts";
import { quoted, type TableFormat } from "../format.ts";
import type { Place } from "../known-rows.ts";
import { rowIn, textOf } from "../packing/text.ts";
import type { Database, Statement } from "./driver.ts";

/** A statement takes a power of two of rows, so that few have to be prepared. */
const MOST_ROWS_AT_ONCE = 64;
const PAGE = 500;
const NO_ROW: Row = {};

/** One way of putting rows: the columns that it binds, and the values that wait for it. */
interface Putting {
  columns: readonly string[];
  onConflict: string;
  /** By their number of rows and their shared columns. */
  statements: Map<string, Statement>;
  values: unknown[];
}

/** The statements that reach a table's rows by their keys. */
export class ByKey {
  readonly #database: Database;
  readonly #table: string;
  readonly #key: readonly string[];
  readonly #others: readonly string[];
  readonly #where: string;
  readonly #puttings = new Map<number, Putting>();
  #get: Statement | undefined;
  #remove: Statement | undefined;

  constructor(database: Database, table: string, { key, columns = {} }: TableFormat) {
    this.#database = database;
    this.#table = table;
    this.#key = Object.keys(key);
    this.#others = Object.keys(columns);
    this.#where = `WHERE ${this.#key.map((column) => `"${column}" = ?`).join(" AND ")}`;
  }

  get(key: Row): Row | undefined {
    this.#get ??= this.#database.prepare(`SELECT data FROM ${this.#table} ${this.#where}`);
    const found = this.#get.get(...this.#valuesOf(key));
    return found && rowIn(this.#table, found.data as string);
  }

  /** All rows, in the order of their keys. */
  *pages(): Generator<Row[]> {
    const key = quoted(this.#key);
    const page = (where: string) =>
      this.#database.prepare(`SELECT data FROM ${this.#table} ${where} ORDER BY ${key} LIMIT ${PAGE}`);
    const next = page(`WHERE (${key}) > (${this.#key.map(() => "?")})`);
    for (let found = page("").all(); found.length > 0; ) {
      const rows = found.map(({ data }) => rowIn(this.#table, data as string));
      yield rows;
      found = next.all(...this.#valuesOf(rows.at(-1) as Row));
    }
  }

  /** Rows that change in the same columns share a statement, which halves what each costs. */
  write(places: readonly Pick<Place, "key" | "row" | "stored" | "text">[]): void {
    try {
      for (const { key, row, stored, text } of places) {
        if (row) this.#put(row, stored, text ?? textOf(this.#table, row));
        else this.#removeAt(key);
      }
      for (const putting of this.#puttings.values()) this.#send(putting);
    } catch (error) {
      this.#puttings.clear();
      throw error;
    }
  }

  #removeAt(key: Row): void {
    this.#remove ??= this.#database.prepare(`DELETE FROM ${this.#table} ${this.#where}`);
    this.#remove.run(...this.#valuesOf(key));
  }

  #valuesOf(key: Row): unknown[] {
    return this.#key.map((column) => key[column] ?? null);
  }

  #put(row: Row, stored: Place["stored"], text: string): void {
    const changed = this.#differences(row, stored ?? NO_ROW);
    const kind = stored ? ~changed : changed;
    const putting = this.#puttings.get(kind) ?? this.#newPutting(kind, changed, Boolean(stored));
    const { columns, values } = putting;
    for (const column of columns) values.push(row[column] ?? null);
    values.push(text);
    if (values.length === MOST_ROWS_AT_ONCE * (columns.length + 1)) this.#send(putting);
  }

  /** The columns in which two rows differ, as bits. */
  #differences(row: Row, from: Row): number {
    let changed = 0;
    for (let index = 0; index < this.#others.length; index++) {
      const column = this.#others[index] as string;
      if ((row[column] ?? null) !== (from[column] ?? null)) changed |= 1 << index;
    }
    return changed;
  }

  #newPutting(kind: number, changed: number, isThere: boolean): Putting {
    const bound = this.#others.filter((_, index) => changed & (1 << index));
    // SQLite rewrites the index of every column that is set, even to the value that it has.
    const updates = ["data", ...(isThere ? bound : this.#others)].map((it) => `"${it}" = excluded."${it}"`);
    const onConflict = `ON CONFLICT (${quoted(this.#key)}) DO UPDATE SET ${updates}`;
    const putting = { columns: [...this.#key, ...bound], onConflict, statements: new Map(), values: [] };
    this.#puttings.set(kind, putting);
    return putting;
  }

  #send(putting: Putting): void {
    const { columns, values, statements } = putting;
    const width = columns.length + 1;
    for (let rows = MOST_ROWS_AT_ONCE; values.length > 0; rows /= 2) {
      if (values.length < rows * width) continue;
      const taken = values.splice(0, rows * width);
      // Binding a text costs a fifth of a row, and many rows have the same job, queue or status.
      const shared = rows === MOST_ROWS_AT_ONCE ? sharedColumns(taken, width) : 0;
      const name = `${rows} ${shared}`;
      if (!statements.has(name)) statements.set(name, this.#prepare(putting, rows, shared));
      statements.get(name)?.run(...(shared ? withSharedFirst(taken, width, shared) : taken));
    }
  }

  #prepare({ columns, onConflict }: Putting, rows: number, shared: number): Statement {
    const all = [...columns, "data"];
    let own = 0;
    const picked = all.map((_, index) => (shared & (1 << index) ? "?" : `column${++own}`));
    const given = `VALUES ${Array(rows).fill(`(${Array(own).fill("?")})`)}`;
    const source = shared ? `SELECT ${picked} FROM (${given}) WHERE true` : given;
    return this.#database.prepare(`INSERT INTO ${this.#table} (${quoted(all)}) ${source} ${onConflict}`);
  }
}

/** The columns, other than the last, that have one value in all rows, as bits. */
function sharedColumns(values: readonly unknown[], width: number): number {
  let shared = 0;
  for (let column = 0; column < width - 1; column++) {
    let index = column + width;
    while (index < values.length && values[index] === values[column]) index += width;
    if (index >= values.length) shared |= 1 << column;
  }
  return shared;
}

function withSharedFirst(values: readonly unknown[], width: number, shared: number): unknown[] {
  const bound = values.slice(0, width).filter((_, column) => shared & (1 << column));
  for (let index = 0; index < values.length; index++)
    if (!(shared & (1 << (index % width)))) bound.push(values[index]);
  return bound;
}
