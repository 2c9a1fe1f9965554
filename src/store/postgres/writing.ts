import type { Row } from "../batch.ts";
import { type Format, quoted, type TableFormat } from "../format.ts";
import { textOf } from "../packing/text.ts";
import { SERVER_MS } from "./clock.ts";
import { cell, given, joined, type Type, typesOf } from "./columns.ts";
import type { Call } from "./connection.ts";
import type { Draft } from "./draft.ts";
import { CHANNEL } from "./news.ts";

/** The advisory lock that every writer takes: "kenpin" in ASCII. */
const WRITE_LOCK = 0x6b656e70696e;
export const TAKE_WRITE_LOCK = `SELECT pg_advisory_xact_lock(${WRITE_LOCK})`;
/** A decision made without the lock is refused if the time that it went by is further than this from the server's. */
const CLOCK_TOLERANCE_MS = 1000;

export interface Commit {
  /** The version of the store that the decisions rest on. */
  version: number;
  /** The time that they rest on, unless they were made under the write lock. */
  now: number | undefined;
  writer: string;
  draft: Draft;
}

/** Tables that change with every step. Whoever cares about them polls. */
const UNANNOUNCED = ["runs", "steps", "ledger", "jobs", "days", "hosts"];

const SQL = new WeakMap<Format, Map<string, string>>();

/**
 * One statement that writes all of the rows and raises the store's version, or does nothing if that version has moved or
 * a new ID is taken. It answers with the server's time if it wrote.
 */
export function commitCall({ version, now, writer, draft }: Commit, format: Format): Call {
  const { writes, newIds } = draft;
  const values = [String(version), String(now ?? ""), writer, joined([...newIds].map(cell))];
  const parts: [table: string, isPut: boolean][] = [];
  for (const table of [...writes.keys()].sort()) {
    const changes = [...(writes.get(table)?.keys() ?? [])];
    const removed = changes.filter(({ row }) => !row).map(({ key }) => key);
    const put = changes.map(({ row }) => row as Row).filter(Boolean);
    const tableFormat = format[table] as TableFormat;
    if (removed.length > 0) {
      parts.push([table, false]);
      values.push(...columnsOf(removed, tableFormat.key));
    }
    if (put.length > 0) {
      parts.push([table, true]);
      values.push(...putValues(table, put, tableFormat));
    }
  }
  const known = SQL.get(format) ?? new Map<string, string>();
  const shape = String(parts);
  const sql = known.get(shape) ?? commitSql(parts, format);
  SQL.set(format, known.set(shape, sql));
  return { sql, values };
}

function commitSql(parts: readonly [string, boolean][], format: Format): string {
  const ifWon = "EXISTS (SELECT FROM won)";
  let first = 5;
  const changes = parts.map(([table, isPut], index) => {
    const tableFormat = format[table] as TableFormat;
    const sql = (isPut ? putSql : removeSql)(table, tableFormat, first, ifWon);
    first += isPut ? Object.keys(typesOf(tableFormat)).length + 1 : Object.keys(tableFormat.key).length;
    return `change${index} AS (${sql})`;
  });
  const announced = [...new Set(parts.map(([table]) => table))].filter(
    (table) => !UNANNOUNCED.includes(table),
  );
  return `WITH won AS (
      UPDATE head SET version = version + 1
      WHERE version = $1::bigint
        AND coalesce(abs(${SERVER_MS} - nullif($2, '')::bigint), 0) <= ${CLOCK_TOLERANCE_MS}
        AND NOT EXISTS (SELECT FROM runs WHERE id = ANY(string_to_array($4, chr(2))))
        AND pg_try_advisory_xact_lock(${WRITE_LOCK})
      RETURNING version
    ), signed AS (
      INSERT INTO writers SELECT $3, version, now() FROM won
      ON CONFLICT (id) DO UPDATE SET version = excluded.version, at = excluded.at
    ), ${changes}
    SELECT ${SERVER_MS}${announced.length > 0 ? `, pg_notify('${CHANNEL}', '${announced}')` : ""} FROM won`;
}

export function putCall(table: string, format: TableFormat, rows: readonly Row[]): Call {
  return { sql: putSql(table, format, 1, "true"), values: putValues(table, rows, format) };
}

function putValues(table: string, rows: readonly Row[], format: TableFormat): string[] {
  return [...columnsOf(rows, typesOf(format)), joined(rows.map((row) => textOf(table, row)))];
}

function columnsOf(rows: readonly Row[], columns: object): string[] {
  return Object.keys(columns).map((column) => joined(rows.map((row) => cell(row[column]))));
}

function putSql(table: string, format: TableFormat, first: number, condition: string): string {
  const types = { ...typesOf(format), data: "data" as const };
  const updates = [...Object.keys(format.columns ?? {}), "data"].map(
    (column) => `"${column}" = excluded."${column}"`,
  );
  return `INSERT INTO ${table} (${quoted(Object.keys(types))})
    SELECT * FROM ${given(Object.values(types), first)} WHERE ${condition}
    ON CONFLICT (${quoted(Object.keys(format.key))}) DO UPDATE SET ${updates}`;
}

function removeSql(table: string, { key }: TableFormat, first: number, condition: string): string {
  const same = Object.keys(key).map((column, index) => `"${column}" = given.c${index}`);
  const found = `SELECT (SELECT ctid FROM ${table} WHERE ${same.join(" AND ")}) FROM ${given(Object.values(key) as Type[], first)}`;
  return `DELETE FROM ${table} WHERE ctid = ANY(ARRAY(${found})) AND ${condition}`;
}
