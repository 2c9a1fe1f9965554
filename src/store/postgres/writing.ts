import type { Row } from "../batch.ts";
import { type Format, quoted, type TableFormat } from "../format.ts";
import { textOf } from "../packing/text.ts";
import { SERVER_MS } from "./clock.ts";
import { cell, given, joined, type Type, typesOf } from "./columns.ts";
import type { Call } from "./connection.ts";
import type { Draft } from "./draft.ts";
import { CHANNEL } from "./news.ts";
import { noteLastWriter } from "./signatures.ts";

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
  /** Unless it made that version itself. */
  writer: string | undefined;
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
  const { writes, newIds, entry, clearsEntries } = draft;
  const ids = joined(Array.from(newIds, cell));
  const values = [String(version), String(now ?? ""), writer ?? "", ids, entry?.text ?? ""];
  const signs = writer !== undefined;
  const shape: Shape = {
    signs,
    hasNewIds: newIds.size > 0,
    entered: entry?.tables,
    clearsEntries,
    parts: [],
  };
  let name = `${signs} ${shape.hasNewIds} ${shape.entered} ${clearsEntries}`;
  for (const table of [...writes.keys()].sort()) {
    const removed: Row[] = [];
    const put: Row[] = [];
    const texts: string[] = [];
    writes.get(table)?.forEach(({ text }, { key, row }) => {
      if (row) {
        put.push(row);
        texts.push(text ?? textOf(table, row));
      } else removed.push(key);
    });
    const tableFormat = format[table] as TableFormat;
    if (removed.length > 0) {
      shape.parts.push([table, false]);
      name += `-${table}`;
      values.push(...columnsOf(removed, tableFormat.key));
    }
    if (put.length > 0) {
      shape.parts.push([table, true]);
      name += `+${table}`;
      values.push(...putValues(put, texts, tableFormat));
    }
  }
  const known = SQL.get(format) ?? new Map<string, string>();
  const sql = known.get(name) ?? commitSql(shape, format);
  SQL.set(format, known.set(name, sql));
  return { sql, values };
}

interface Shape {
  signs: boolean;
  hasNewIds: boolean;
  /** The tables whose rows are in its entry, if it has one. */
  entered: readonly string[] | undefined;
  clearsEntries: boolean;
  parts: [table: string, isPut: boolean][];
}

function commitSql({ signs, hasNewIds, entered, clearsEntries, parts }: Shape, format: Format): string {
  const ifWon = "EXISTS (SELECT FROM won)";
  let first = 6;
  const changes = parts.map(([table, isPut], index) => {
    const tableFormat = format[table] as TableFormat;
    const sql = (isPut ? putSql : removeSql)(table, tableFormat, first, ifWon);
    first += isPut ? Object.keys(typesOf(tableFormat)).length + 1 : Object.keys(tableFormat.key).length;
    return `change${index} AS (${sql})`;
  });
  if (entered) changes.push("entry AS (INSERT INTO backlog SELECT version, $5 FROM won)");
  if (clearsEntries) changes.push(`cleared AS (DELETE FROM backlog WHERE ${ifWon})`);
  const announced = [...new Set([...parts.map(([table]) => table), ...(entered ?? [])])].filter(
    (table) => !UNANNOUNCED.includes(table),
  );
  return `WITH won AS (
      UPDATE head SET version = version + 1${signs ? ", writer = $3" : ""}
      WHERE version = $1::bigint
        AND coalesce(abs(${SERVER_MS} - nullif($2, '')::bigint), 0) <= ${CLOCK_TOLERANCE_MS}
        ${hasNewIds ? "AND NOT EXISTS (SELECT FROM runs WHERE id = ANY(string_to_array($4, chr(2))))" : ""}
        AND pg_try_advisory_xact_lock(${WRITE_LOCK})
      RETURNING version
    ), ${signs ? `noted AS (${noteLastWriter(ifWon)}),` : ""} ${changes}
    SELECT ${SERVER_MS}${announced.length > 0 ? `, pg_notify('${CHANNEL}', '${announced}')` : ""} FROM won`;
}

export function putCall(table: string, format: TableFormat, rows: readonly Row[]): Call {
  const texts = rows.map((row) => textOf(table, row));
  return { sql: putSql(table, format, 1, "true"), values: putValues(rows, texts, format) };
}

function putValues(rows: readonly Row[], texts: string[], { key, columns = {} }: TableFormat): string[] {
  return [...columnsOf(rows, key), ...columnsOf(rows, columns), joined(texts)];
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
