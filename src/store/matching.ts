import type { Row } from "./batch.ts";
import type { Count, Find, Range } from "./store.ts";

export type Search = Find | Count;

export function isRange(wanted: unknown): wanted is Range {
  return typeof wanted === "object" && wanted !== null;
}

/** Whether a database would find the row. With `only`, conditions on other columns are taken to hold. */
export function matches({ where }: Search, row: Row, only?: object): boolean {
  for (const column in where) {
    const wanted = (where as Row)[column];
    if (wanted === undefined || (only && !(column in only))) continue;
    const value = row[column] ?? null;
    if (value === null) return false;
    if (
      isRange(wanted) ? compare(value, wanted.from) < 0 || compare(value, wanted.to) >= 0 : value !== wanted
    )
      return false;
  }
  return true;
}

/** What a search finds among the rows that a database gave and those that it does not hold yet. */
export function merged(read: Find, found: Row[], newer: Iterable<{ row: Row | null | undefined }>): Row[] {
  const { downBy, upBy, limit } = read;
  const rows = [...found];
  for (const { row } of newer) if (row && matches(read, row)) rows.push(row);
  const by = downBy ?? upBy;
  if (by && rows.length > found.length)
    rows.sort((a, b) => (downBy ? compare(b[by], a[by]) : compare(a[by], b[by])));
  return rows.slice(0, limit);
}

/** As the databases do: null first, and text by its bytes. */
function compare(a: unknown, b: unknown): number {
  if (typeof a === "string" && typeof b === "string") return Buffer.compare(Buffer.from(a), Buffer.from(b));
  if (typeof a === "number" && typeof b === "number") return a - b;
  return Number(a !== null && a !== undefined) - Number(b !== null && b !== undefined);
}
