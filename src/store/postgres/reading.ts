import { isList, type Row } from "../batch.ts";
import type { Format, TableFormat } from "../format.ts";
import { isRange, type Search } from "../matching.ts";
import { rowFrom, rowIn } from "../packing/text.ts";
import { type Find, type Read, type Reads, TABLES, type Table } from "../store.ts";
import { bound, cell, given, joined, type Type, typesOf } from "./columns.ts";
import type { Answer, Call } from "./connection.ts";

export const SNAPSHOT = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY";

export function eachRead(reads: Reads, visit: (read: Read) => void): void {
  for (const name in reads) {
    const read = reads[name];
    if (read && isList(read)) read.forEach(visit);
    else if (read) visit(read);
  }
}

export function idOf(table: Table, key: Row): string {
  let id: string = table;
  for (const column in TABLES[table].key) id += `\0${key[column]}`;
  return id;
}

export function idOfSearch(read: Search): string {
  const { kind, table, where, downBy, upBy, limit, containing } = read as Find;
  let id = `${kind} ${table} ${downBy} ${upBy} ${limit} ${labelOf(containing)}`;
  for (const column in where) {
    const wanted = (where as Row)[column];
    id += ` ${column} ${isRange(wanted) ? `${labelOf(wanted.from)}<${labelOf(wanted.to)}` : labelOf(wanted)}`;
  }
  return id;
}

function labelOf(value: unknown): string {
  return typeof value === "string" ? `${value.length}:${value}` : String(value);
}

interface Group {
  sql: string;
  ids: string[];
  columns: string[][];
  read: Read;
}

/** Any number of reads, as one statement for each shape among them. */
export class Reading {
  /** By `idOf`. */
  readonly rows = new Map<string, Row | undefined>();
  /** By `idOfSearch`. */
  readonly searches = new Map<string, Row[] | number>();
  /** It leaves new IDs for the commit to check. */
  readonly skipsNewIds: boolean;
  readonly #format: Format;
  readonly #groups = new Map<string, Group>();

  constructor(format: Format, skipsNewIds = false) {
    this.skipsNewIds = skipsNewIds;
    this.#format = format;
  }

  get isEmpty(): boolean {
    return this.#groups.size === 0;
  }

  add(read: Read): void {
    if (this.skipsNewIds && read.kind === "count" && read.newId !== undefined) return;
    const format = this.#format[read.table] as TableFormat;
    const isGet = read.kind === "get";
    const id = isGet ? idOf(read.table, read.key) : idOfSearch(read as Search);
    if ((isGet ? this.rows : this.searches).has(id)) return;
    if (isGet) this.rows.set(id, undefined);
    else this.searches.set(id, 0);
    const cells = isGet
      ? Object.keys(format.key).map((column) => cell((read.key as Row)[column]))
      : cellsOf(read as Search);
    const shape = isGet ? read.table : shapeOf(read as Search);
    let group = this.#groups.get(shape);
    if (!group) {
      group = { sql: sqlOf(shape, read, format), ids: [], columns: cells.map(() => []), read };
      this.#groups.set(shape, group);
    }
    group.ids.push(id);
    for (const [index, value] of cells.entries()) group.columns[index]?.push(value);
  }

  calls(): Call[] {
    return [...this.#groups.values()].map(({ sql, columns }) => ({ sql, values: columns.map(joined) }));
  }

  take(answers: readonly Answer[]): void {
    [...this.#groups.values()].forEach(({ ids, read: { kind, table } }, group) => {
      ids.forEach((id, index) => {
        const text = answers[group]?.[index]?.[0];
        if (kind === "get") this.rows.set(id, text ? rowIn(table, text) : undefined);
        else if (kind === "count") this.searches.set(id, Number(text));
        else
          this.searches.set(
            id,
            (JSON.parse(text as string) as Row[]).map((it) => rowFrom(table, it)),
          );
      });
    });
  }
}

function conditionsOf({ where }: Search): [string, unknown][] {
  return Object.entries(where).filter(([, wanted]) => wanted !== undefined);
}

function shapeOf(read: Search): string {
  const { kind, table, downBy, upBy, limit, containing } = read as Find;
  const conditions = conditionsOf(read).map(([column, wanted]) => (isRange(wanted) ? `${column}<` : column));
  return [kind, table, conditions, downBy, upBy, limit === undefined, containing === undefined].join(" ");
}

/** In the order in which `searchSql` takes them. The first makes sure that there is one. */
function cellsOf(read: Search): string[] {
  const { limit, containing } = read as Find;
  return [
    limit === undefined ? cell(null) : bound(limit),
    ...conditionsOf(read).flatMap(([, it]) => (isRange(it) ? [bound(it.from), bound(it.to)] : cell(it))),
    // JSON holds no control character, so text that has one is in no row.
    ...(containing === undefined
      ? []
      : [/[^ -\uffff]/.test(containing) ? cell(null) : likePattern(containing)]),
  ];
}

function likePattern(text: string): string {
  return `%${text.replace(/[!%_]/g, "!$&")}%`;
}

const SQL = new WeakMap<TableFormat, Map<string, string>>();

function sqlOf(shape: string, read: Read, format: TableFormat): string {
  const known = SQL.get(format) ?? new Map<string, string>();
  const sql =
    known.get(shape) ??
    (read.kind === "get" ? getSql(read.table, format) : searchSql(read as Search, format));
  SQL.set(format, known.set(shape, sql));
  return sql;
}

function getSql(table: string, { key }: TableFormat): string {
  const same = Object.keys(key).map((column, index) => `"${column}" = given.c${index}`);
  return `SELECT (SELECT data FROM ${table} WHERE ${same.join(" AND ")}) FROM ${given(Object.values(key) as Type[])}`;
}

function searchSql(read: Search, format: TableFormat): string {
  const { table, downBy, upBy, limit, containing } = read as Find;
  const types: Type[] = ["integer"];
  const next = (type: Type | undefined) => `given.c${types.push(type ?? "text") - 1}`;
  const conditions = conditionsOf(read).map(([column, wanted]) => {
    const type = typesOf(format)[column];
    return isRange(wanted)
      ? `"${column}" >= ${next(type)} AND "${column}" < ${next(type)}`
      : `"${column}" = ${next(type)}`;
  });
  const indexes = Object.keys(format.indexes ?? {});
  const named = indexes.find((column) => (read.where as Row)[column] !== undefined);
  conditions.push(...(named ? [named] : indexes).flatMap((index) => markOf(index, format) ?? []));
  if (containing !== undefined) conditions.push(`data COLLATE "C" ILIKE ${next("text")} ESCAPE '!'`);
  const from = `FROM ${table} WHERE ${conditions.join(" AND ") || "true"}`;
  if (read.kind === "count") return `SELECT (SELECT count(*) ${from}) FROM ${given(types)}`;
  const by = downBy ?? upBy;
  const order = by ? `ORDER BY ${ordered(by, format, downBy !== undefined)}` : "";
  const rows = `SELECT data ${from} ${order} ${limit === undefined ? "" : "LIMIT given.c0"}`;
  return `SELECT '[' || array_to_string(ARRAY(${rows}), ',') || ']' FROM ${given(types)}`;
}

/**
 * PostgreSQL takes no hints. Once nearly all of a queue is done, its statistics would have it look for the waiting items
 * among all of them. So an index is declared under a condition that is always true, which only its own searches state.
 */
export function markOf(index: string, { key, indexes }: TableFormat): string | undefined {
  const { sparse, unique } = indexes?.[index] ?? {};
  return sparse || unique ? undefined : `coalesce("${Object.keys(key)[0]}"::text, '${index}') IS NOT NULL`;
}

/** Null is the lowest value, as in SQLite. An index serves a search only if it was declared in the same words. */
export function ordered(column: string, { key }: TableFormat, isDown = false): string {
  const nulls = column in key ? "" : isDown ? " NULLS LAST" : " NULLS FIRST";
  return `"${column}"${isDown ? " DESC" : ""}${nulls}`;
}
